package dev.sluice.server.cli;

import dev.sluice.FlowFile;
import dev.sluice.SluiceException;
import dev.sluice.internal.api.FlowFiles;
import dev.sluice.internal.format.FlowReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "validate",
        description = "Check flow files, without a server. Each problem is a line: file:line: message.")
final class ValidateCommand implements Callable<Integer> {
    @Parameters(
            arity = "1..*",
            paramLabel = "FILE",
            description = "A flow file, a folder of them, or - for standard input.")
    List<Path> paths = new ArrayList<>();

    @Mixin
    SettingsOptions common = new SettingsOptions();

    private boolean allValid = true;

    @Override
    public Integer call() {
        FlowReader reader = new FlowReader(common.read().limits());
        for (Path path : paths) {
            reporting(() -> filesAt(path).forEach(file -> reporting(() -> check(file, reader))));
        }
        return allValid ? 0 : SluiceCommand.REFUSED;
    }

    private static List<FlowFile> filesAt(Path path) {
        List<FlowFile> files = path.toString().equals("-") ? List.of(Values.file("-")) : FlowFiles.under(path);
        if (files.isEmpty()) {
            throw new SluiceException(
                    SluiceException.Code.BAD_REQUEST, path + ": there is no .yaml, .yml or .json file in it");
        }
        return files;
    }

    private static void check(FlowFile file, FlowReader reader) {
        Terminal.say(
                file.name() + ": " + reader.read(file.content(), file.name()).key() + " is valid");
    }

    /** One bad file does not hide the others. */
    private void reporting(Runnable work) {
        try {
            work.run();
        } catch (SluiceException e) {
            Terminal.complain(String.valueOf(e.getMessage()));
            allValid = false;
        }
    }
}
