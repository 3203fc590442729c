package dev.sluice.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.internal.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A source tree whose libraries are compiled. */
record Checkout(Path root) {
    static final Checkout CURRENT = new Checkout(Path.of(".."));
    static final Checkout RELEASED = new Checkout(buildLastRelease());

    JsonNode json(String file) {
        return Json.read(text(root.resolve(file)), JsonNode.class);
    }

    /** The files under the folders whose names match. */
    List<Path> files(String name, String... folders) {
        return Stream.of(folders)
                .flatMap(folder -> walk(root.resolve(folder)).stream())
                .filter(file -> file.getFileName().toString().matches(name))
                .sorted()
                .toList();
    }

    static String text(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<Path> walk(Path folder) {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Path buildLastRelease() {
        try {
            Process script = new ProcessBuilder("../scripts/released")
                    .redirectErrorStream(true)
                    .start();
            String output = new String(script.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            assertThat(script.onExit().join().exitValue()).as(output).isZero();
            return Path.of(output.strip());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
