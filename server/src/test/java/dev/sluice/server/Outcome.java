package dev.sluice.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.server.cli.SluiceCommand;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** How a command ended. */
record Outcome(int exitCode, String out, String err) {
    static final Path LAUNCHER = Path.of("target/sluice/bin/sluice").toAbsolutePath();

    /** Runs {@code sluice} in this process, which spares the start of a JVM. */
    static Outcome of(String... arguments) {
        PrintStream realOut = System.out;
        PrintStream realErr = System.err;
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        System.setOut(new PrintStream(out, true, UTF_8));
        System.setErr(new PrintStream(err, true, UTF_8));
        try {
            return new Outcome(SluiceCommand.run(arguments), out.toString(UTF_8), err.toString(UTF_8));
        } finally {
            System.setOut(realOut);
            System.setErr(realErr);
        }
    }

    static Outcome of(ProcessBuilder command, Path scratch) throws IOException, InterruptedException {
        Path out = scratch.resolve("out");
        Path err = scratch.resolve("err");
        Process process =
                command.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
        try {
            assertThat(process.waitFor(2, TimeUnit.MINUTES))
                    .as("%s ends", command.command())
                    .isTrue();
            return new Outcome(process.exitValue(), Files.readString(out), Files.readString(err));
        } finally {
            process.destroyForcibly();
        }
    }

    /** The output of a command that must have succeeded. */
    String succeeded() {
        assertThat(exitCode).as(err).isZero();
        return out;
    }

    /** The one line with which a command must have failed. */
    String failedWith(int expectedCode) {
        assertThat(exitCode).as(err).isEqualTo(expectedCode);
        assertThat(err.lines()).hasSize(1);
        return err.strip();
    }
}
