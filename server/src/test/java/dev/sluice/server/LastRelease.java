package dev.sluice.server;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The last release, as {@code scripts/released} builds it. */
public final class LastRelease {
    private LastRelease() {}

    /** Runs one of its classes, or one of these tests' on its jars, and gives the output. */
    public static String run(Path scratch, Class<?> main, String... arguments)
            throws IOException, InterruptedException {
        String folder =
                Outcome.of(new ProcessBuilder("../scripts/released"), scratch).succeeded();
        ProcessBuilder java = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                folder.strip() + "/lib/*" + File.pathSeparator + "target/test-classes",
                main.getName());
        java.command().addAll(List.of(arguments));
        return Outcome.of(java, scratch).succeeded();
    }
}
