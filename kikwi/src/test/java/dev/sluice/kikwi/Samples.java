package dev.sluice.kikwi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.FlowFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Kikwiflow's own process files, which are kept beside the checkout. */
final class Samples {
    private static final Path FOLDER = Path.of("../../shared/kikwi");

    private Samples() {}

    /** Skips the test without them, or under CI fails it. */
    static void assumePresent() {
        String problem = "Kikwiflow's process files are not in ../shared/kikwi";
        if (!System.getenv().getOrDefault("CI", "").isEmpty()) {
            assertThat(FOLDER).as(problem).isDirectory();
        }
        assumeTrue(Files.isDirectory(FOLDER), "Skipped: " + problem);
    }

    static FlowFile file(String name) {
        return FlowFile.of(FOLDER.resolve("files").resolve(name.contains(".") ? name : name + ".json"));
    }

    /** The files that Kikwiflow takes as {@code valid} or as {@code invalid}. */
    static List<String> names(String verdict) throws IOException {
        return Files.readAllLines(FOLDER.resolve("expected.tsv")).stream()
                .map(row -> row.split("\t", -1))
                .filter(row -> row[1].equals(verdict))
                .map(row -> row[0])
                .toList();
    }
}
