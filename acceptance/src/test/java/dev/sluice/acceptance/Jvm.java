package dev.sluice.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.acceptance.crash.Patience;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Runs a class of these tests in a process of its own, on one release or the other. */
public enum Jvm {
    THIS_RELEASE,
    /** As {@code scripts/released} builds it. The class runs on it as any program of its time would. */
    LAST_RELEASE;

    public ProcessBuilder running(Path scratch, Class<?> main, String... arguments) {
        ProcessBuilder java = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-Dslowdown=" + Patience.SLOWDOWN,
                "--enable-native-access=ALL-UNNAMED",
                // A killed JVM cannot delete the native library that SQLite's driver unpacks.
                "-Djava.io.tmpdir=" + scratch,
                "-Dslf4j.provider=org.slf4j.simple.SimpleServiceProvider",
                "-Dorg.slf4j.simpleLogger.showDateTime=true",
                "-cp",
                this == THIS_RELEASE ? System.getProperty("java.class.path") : releasedClassPath(),
                main.getName());
        java.command().addAll(List.of(arguments));
        return java;
    }

    private static String releasedClassPath() {
        String logger = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(jar -> jar.contains("slf4j-simple"))
                .findFirst()
                .orElseThrow();
        try {
            Process script = new ProcessBuilder("../scripts/released")
                    .redirectErrorStream(true)
                    .start();
            String output = new String(script.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            assertThat(script.onExit().join().exitValue()).as(output).isZero();
            return String.join(File.pathSeparator, output.strip() + "/lib/*", logger, "target/test-classes");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
