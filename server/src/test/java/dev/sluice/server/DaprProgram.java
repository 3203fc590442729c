package dev.sluice.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** One of Dapr's own programs from the PATH, told to use loopback and to report to nobody. */
final class DaprProgram implements AutoCloseable {
    static final String APP_TOKEN = "for-the-app";
    static final String API_TOKEN = "for-the-sidecar";

    private static final String LOOPBACK = "127.0.0.1";

    private final Process process;
    private final Path log;

    private DaprProgram(String program, String options, String readyLine) throws IOException {
        log = Files.createTempFile(Path.of("target"), program + "-", ".log");
        ProcessBuilder builder = new ProcessBuilder(program, "--enable-metrics=false")
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.command().addAll(options.lines().toList());
        builder.environment()
                .putAll(Map.of("DAPR_HOST_IP", LOOPBACK, "APP_API_TOKEN", APP_TOKEN, "DAPR_API_TOKEN", API_TOKEN));
        builder.environment().keySet().removeIf(variable -> variable.startsWith("OTEL_"));
        process = builder.start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
        await().atMost(Duration.ofMinutes(2))
                .until(() -> Files.readString(log).contains(readyLine) || !process.isAlive());
        assertThat(process.isAlive()).as(Files.readString(log)).isTrue();
    }

    /** Dapr is no part of what CI installs, so its absence only skips the tests. */
    static void require(String... programs) {
        for (String program : programs) {
            if (Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                    .noneMatch(folder -> Files.isExecutable(Path.of(folder, program)))) {
                String problem = "there is no " + program + " on the PATH, so Dapr is tested only against a stand-in";
                System.err.println("[WARNING] SKIPPING THE TESTS WITH A REAL SIDECAR: " + problem);
                Assumptions.abort(problem);
            }
        }
    }

    static DaprProgram placement(int port) throws IOException {
        return new DaprProgram(
                "placement", """
                --listen-address=127.0.0.1
                --port=%d
                --healthz-listen-address=127.0.0.1
                --healthz-port=%d
                --initial-cluster=dapr-placement-0=127.0.0.1:%d
                """.formatted(port, freePort(), freePort()), "Running Placement gRPC server");
    }

    /** Sidecars with one {@code folder} have the components in its {@code resources}, and find each other without mDNS. */
    static DaprProgram sidecar(Path folder, int port, int appPort, int placementPort) throws IOException {
        Path config = Files.write(
                folder.resolve("config.yaml"),
                List.of(
                        "apiVersion: dapr.io/v1alpha1",
                        "kind: Configuration",
                        "metadata: { name: test }",
                        "spec:",
                        "  nameResolution: { component: sqlite, configuration: { connectionString: '"
                                + folder.resolve("names.db") + "' } }"));
        return new DaprProgram(
                "daprd",
                """
                --app-id=sluice
                --app-port=%d
                --config=%s
                --resources-path=%s
                --dapr-listen-addresses=127.0.0.1
                --dapr-http-port=%d
                --dapr-grpc-port=%d
                --dapr-internal-grpc-listen-address=127.0.0.1
                --dapr-internal-grpc-port=%d
                --placement-host-address=127.0.0.1:%d
                """.formatted(
                        appPort, config, folder.resolve("resources"), port, freePort(), freePort(), placementPort),
                "dapr initialized");
    }

    static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
