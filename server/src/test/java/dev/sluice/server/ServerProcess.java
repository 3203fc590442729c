package dev.sluice.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The packaged server, on a free port of loopback. */
final class ServerProcess implements AutoCloseable {
    private static final Pattern LISTENING = Pattern.compile("Sluice is listening on (\\S+)\n");

    private final Process process;
    private final Path log;
    private final String url;
    private Api api;

    ServerProcess(String... options) throws IOException {
        this(0, options);
    }

    /** For a server that comes back on the port that it had. */
    ServerProcess(int port, String... options) throws IOException {
        List<String> command =
                new ArrayList<>(List.of(Outcome.LAUNCHER.toString(), "serve", "--port", String.valueOf(port)));
        command.addAll(List.of(options));
        log = Files.createTempFile(Path.of("target"), "server-", ".log");
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        builder.environment().put("SLUICE_JAVA_OPTS", "-Xmx256m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
        process = builder.start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
        await().atMost(Duration.ofMinutes(2))
                .until(() -> LISTENING.matcher(log()).find() || !process.isAlive());
        Matcher address = LISTENING.matcher(log());
        assertThat(address.find()).as(log()).isTrue();
        url = address.group(1);
    }

    String url() {
        return url;
    }

    synchronized Api api() {
        if (api == null) {
            api = new Api(url);
        }
        return api;
    }

    String log() throws IOException {
        return Files.readString(log);
    }

    /** Sends SIGTERM and waits for the end. */
    void terminate() throws InterruptedException {
        process.destroy();
        assertThat(process.waitFor(2, TimeUnit.MINUTES)).isTrue();
    }

    /** Sends SIGKILL and waits for the end. */
    void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        kill();
    }
}
