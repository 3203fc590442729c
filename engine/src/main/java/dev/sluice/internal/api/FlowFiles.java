package dev.sluice.internal.api;

import dev.sluice.FlowFile;
import dev.sluice.InvalidFlowException;
import dev.sluice.Problem;
import dev.sluice.SluiceException;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.format.FlowReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Finds and reads the flows that are loaded at start-up. */
public final class FlowFiles {
    private FlowFiles() {}

    /** The file, or the flow files under the folder, by name. Hidden ones, such as editors leave, are passed over. */
    public static List<FlowFile> under(Path fileOrFolder) {
        if (!Files.isDirectory(fileOrFolder)) {
            return List.of(FlowFile.of(fileOrFolder));
        }
        try (Stream<Path> paths = Files.walk(fileOrFolder, FileVisitOption.FOLLOW_LINKS)) {
            return paths.filter(path -> Files.isRegularFile(path) && isFlowFile(fileOrFolder.relativize(path)))
                    .sorted()
                    .map(FlowFile::of)
                    .toList();
        } catch (IOException | UncheckedIOException e) {
            throw new SluiceException(
                    SluiceException.Code.BAD_REQUEST,
                    fileOrFolder + ": the folder cannot be read (" + e.getMessage() + ")",
                    e);
        }
    }

    /** Reads all of them, or throws for the first that is invalid or has the key of another. */
    public static List<FlowDefinition> readAll(FlowReader reader, List<FlowFile> files) {
        Map<String, String> fileByKey = new HashMap<>();
        List<FlowDefinition> definitions = new ArrayList<>();
        for (FlowFile file : files) {
            FlowDefinition definition = reader.read(file.content(), file.name());
            String other = fileByKey.putIfAbsent(definition.key(), file.name());
            if (other != null) {
                throw new InvalidFlowException(
                        file.name(),
                        List.of(new Problem(
                                "/key",
                                other + " has the key " + definition.key() + " too; load one, and publish the other",
                                0)));
            }
            definitions.add(definition);
        }
        return definitions;
    }

    private static boolean isFlowFile(Path relative) {
        for (Path part : relative) {
            if (part.toString().startsWith(".")) {
                return false;
            }
        }
        return Stream.of(".yaml", ".yml", ".json").anyMatch(relative.toString().toLowerCase(Locale.ROOT)::endsWith);
    }
}
