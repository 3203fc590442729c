package dev.sluice.bpmn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Other people's models, which are kept beside the checkout. */
final class Shared {
    private Shared() {}

    /** Skips the test without it, or under CI fails it. */
    static Path folder(String name) {
        Path folder = Path.of("../../shared").resolve(name);
        String problem = "The models are not in ../shared/" + name;
        if (!System.getenv().getOrDefault("CI", "").isEmpty()) {
            assertThat(folder).as(problem).isDirectory();
        }
        assumeTrue(Files.isDirectory(folder), "Skipped: " + problem);
        return folder;
    }

    static List<Path> list(Path folder, int depth, String pattern) {
        try (Stream<Path> paths = Files.walk(folder, depth)) {
            return paths.filter(path -> !path.equals(folder)
                            && path.getFileName().toString().matches(pattern))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
