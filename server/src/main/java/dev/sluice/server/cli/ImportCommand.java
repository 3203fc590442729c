package dev.sluice.server.cli;

import dev.sluice.FlowFile;
import dev.sluice.bpmn.BpmnImporter;
import dev.sluice.bpmn.Imported;
import dev.sluice.bpmn.ImportedFlow;
import dev.sluice.bpmn.internal.remark.Remarks;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.format.foreign.ForeignNames;
import dev.sluice.kikwi.KikwiImporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "import",
        description =
                "Turn BPMN, DMN or a Kikwiflow process into flows, without a server. One flow goes to standard output,"
                        + " and notes on what differs to standard error.")
final class ImportCommand implements Runnable {
    private static final String REPORT = "import-report.md";

    @Parameters(
            paramLabel = "FILE",
            arity = "1..*",
            description = "Models, one folder of them, a .kikwi or .json process, or - for standard input.")
    List<String> files = List.of();

    @Option(
            names = "--out",
            paramLabel = "FOLDER",
            description = "Write the models' flows there, with " + REPORT + ". Drafts get names that end in .draft.")
    @Nullable
    Path out;

    @Option(names = "--overwrite", description = "Replace files that are already in that folder.")
    boolean overwrite;

    @Option(
            names = "--lanes-as-candidates",
            description = "Make a user task's lane its candidate group, unless it says whose it is.")
    boolean lanesAsCandidates;

    @Override
    public void run() {
        BpmnImporter importer = lanesAsCandidates ? new BpmnImporter().withLanesAsCandidates() : new BpmnImporter();
        boolean isFolder = files.size() == 1 && Files.isDirectory(Path.of(files.getFirst()));
        if (out != null) {
            write(
                    isFolder
                            ? importer.convertFolder(Path.of(files.getFirst()))
                            : importer.convert(files.stream().map(Values::file).toList()),
                    out,
                    isFolder);
        } else if (isFolder || files.size() > 1) {
            throw Rejections.badRequest("Several files give several flows: name a folder for them with --out");
        } else {
            print(Values.file(files.getFirst()), importer);
        }
    }

    private static void print(FlowFile file, BpmnImporter importer) {
        if (!BpmnImporter.recognises(file)) {
            KikwiImporter.Result imported = KikwiImporter.convert(file);
            print(imported.yaml(), imported.notes());
            return;
        }
        List<ImportedFlow> flows = importer.convert(file);
        // Several are one stream of YAML documents.
        print(flows.stream().map(ImportedFlow::yaml).collect(Collectors.joining("---\n")), Remarks.on(flows));
        if (flows.size() > 1) {
            Terminal.complain("These are " + flows.size() + " flows. For a file each, name a folder with --out.");
        }
    }

    private static void print(String yaml, List<String> notes) {
        // YAML has escapes of its own for control characters, and ours would change its meaning outside quotes.
        Terminal.out().append(yaml).flush();
        notes.forEach(note -> Terminal.complain("Note: " + note));
    }

    private void write(Imported imported, Path folder, boolean keepsPaths) {
        if (imported.flows().isEmpty() && imported.refused().isEmpty()) {
            throw Rejections.badRequest(files.getFirst() + ": there is no .bpmn or .dmn file in it");
        }
        Map<Path, String> contents = new LinkedHashMap<>(Map.of(folder.resolve(REPORT), imported.report()));
        ForeignNames names = new ForeignNames();
        for (ImportedFlow flow : imported.flows()) {
            Path path =
                    keepsPaths ? folder.resolve(flow.source()).resolveSibling(flow.key()) : folder.resolve(flow.key());
            // Some file systems do not tell upper from lower case.
            String wanted = path.toString().toLowerCase(Locale.ROOT);
            String number = names.claim(wanted).substring(wanted.length());
            contents.put(Path.of(path + number + (flow.isReady() ? ".yaml" : ".yaml.draft")), flow.yaml());
        }
        contents.keySet().stream()
                .filter(path -> !overwrite && Files.exists(path))
                .findFirst()
                .ifPresent(path -> {
                    throw Rejections.badRequest(
                            path + " exists. Nothing was written; to replace such files, add --overwrite");
                });
        contents.forEach(ImportCommand::write);
        Terminal.say(imported.summary());
        Terminal.say("Read " + folder.resolve(REPORT) + " before you publish.");
        if (!imported.refused().isEmpty()) {
            throw Rejections.badRequest(imported.refused().entrySet().stream()
                    .map(file -> file.getKey() + ": " + file.getValue())
                    .collect(Collectors.joining("\n")));
        }
    }

    private static void write(Path file, String content) {
        try {
            Files.createDirectories(file.toAbsolutePath().getParent());
            Files.writeString(file, content);
        } catch (IOException e) {
            throw Rejections.badRequest(file + " cannot be written: " + e);
        }
    }
}
