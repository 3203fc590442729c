package dev.sluice.bench.sluice;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.bench.harness.Timing;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/** The packaged server in a process of its own, on loopback. */
final class Server implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Path LOG = Path.of("bench", "target", "server.log");

    static {
        // This client blocks, and so takes less of the machine than java.net.http. It keeps few connections by default.
        System.setProperty("http.maxConnections", "1000");
    }

    final String address;

    private final Process process;

    /** Returns once the server is ready. */
    Server(String storeUrl, String... jvmOptions) throws Exception {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        address = "http://127.0.0.1:" + port;
        ProcessBuilder launcher = new ProcessBuilder(
                        "dist/sluice/bin/sluice", "serve", "--store", storeUrl, "--port", Integer.toString(port))
                .redirectErrorStream(true)
                .redirectOutput(LOG.toFile());
        launcher.environment()
                .merge("SLUICE_JAVA_OPTS", String.join(" ", jvmOptions), (given, own) -> own + " " + given);
        process = launcher.start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
        Timing.await("the server", this::isReady);
    }

    JsonNode get(String route) throws IOException {
        return answerTo(open("/api/v1" + route));
    }

    JsonNode post(String route, Object body) throws IOException {
        return post(route, "application/json", JSON.writeValueAsBytes(body));
    }

    JsonNode post(String route, String type, byte[] body) throws IOException {
        HttpURLConnection request = open("/api/v1" + route);
        request.setRequestProperty("Content-Type", type);
        request.setDoOutput(true);
        request.getOutputStream().write(body);
        return answerTo(request);
    }

    double residentMegabytes() throws IOException {
        Process ps = new ProcessBuilder("ps", "-o", "rss=", "-p", Long.toString(process.pid())).start();
        return Long.parseLong(new String(ps.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip()) / 1024.0;
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }

    private boolean isReady() throws IOException {
        if (!process.isAlive()) {
            throw new IOException("The server ended; its log is " + LOG);
        }
        try {
            return open("/q/health/ready").getResponseCode() == HttpURLConnection.HTTP_OK;
        } catch (ConnectException notListeningYet) {
            return false;
        }
    }

    private HttpURLConnection open(String path) throws IOException {
        HttpURLConnection request =
                (HttpURLConnection) URI.create(address + path).toURL().openConnection();
        request.setRequestProperty("Accept", "application/json");
        return request;
    }

    private static JsonNode answerTo(HttpURLConnection request) throws IOException {
        try (InputStream answer = request.getInputStream()) {
            return JSON.readTree(answer.readAllBytes());
        }
    }
}
