package dev.sluice.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A RabbitMQ and a PostgreSQL that no other test uses, so that they can be killed. */
final class OwnServices implements AutoCloseable {
    private final Path folder;

    OwnServices() throws IOException {
        folder = Files.createTempDirectory("sluice-outages-");
    }

    /** Starts the server unless it runs, and gives its URL. */
    String up(String name) throws IOException {
        String export = run("up", name);
        return export.substring(export.indexOf('\'') + 1, export.lastIndexOf('\''));
    }

    void kill(String name) throws IOException {
        run("kill", name);
    }

    void restart(String name) throws IOException {
        run("restart", name);
    }

    String rabbitmqctl(String... arguments) throws IOException {
        return run(Stream.concat(Stream.of("rabbitmqctl"), Stream.of(arguments)).toArray(String[]::new));
    }

    @Override
    public void close() throws IOException {
        run("down");
    }

    private String run(String... arguments) throws IOException {
        ProcessBuilder script = new ProcessBuilder("../scripts/services").redirectErrorStream(true);
        script.command().addAll(List.of(arguments));
        script.environment().keySet().removeIf(variable -> variable.startsWith("SLUICE_TEST_"));
        script.environment().put("SLUICE_SERVICES_DIR", folder.toString());
        script.environment().put("CI", "true");
        Process process = script.start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.onExit().join().exitValue()).as(output).isZero();
        return output.strip().lines().reduce("", (earlier, last) -> last);
    }
}
