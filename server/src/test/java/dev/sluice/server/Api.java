package dev.sluice.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.server.wire.RequestJson;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;

/** A client of the HTTP API, which holds every answer against the server's own OpenAPI document. */
final class Api {
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final String url;
    private final Contract contract;

    Api(String url) {
        this.url = url;
        this.contract = new Contract(exchange(HttpRequest.newBuilder(URI.create(url + "/q/openapi?format=json")))
                .json());
    }

    record Answer(HttpResponse<String> response) {
        JsonNode json() {
            return RequestJson.parse(response.body().getBytes(UTF_8));
        }

        JsonNode is(int status) {
            assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
            return json();
        }

        /** Gives the detail of a problem that must have this status and code. */
        String isProblem(int status, String code) {
            JsonNode problem = is(status);
            assertThat(response.headers().firstValue("Content-Type").orElse("")).startsWith("application/problem+json");
            assertThat(problem.path("code").asText()).isEqualTo(code);
            assertThat(problem.path("status").asInt()).isEqualTo(status);
            return problem.path("detail").asText();
        }
    }

    String url() {
        return url;
    }

    Contract contract() {
        return contract;
    }

    Answer get(String path) {
        return send("GET", path, "");
    }

    Answer post(String path, String body, String... headers) {
        return send("POST", path, body, headers);
    }

    /** In the body, single quotes stand for double ones. */
    Answer send(String method, String path, String body, String... headers) {
        HttpRequest.Builder request = request(path)
                .header("Content-Type", "application/json")
                .method(method, BodyPublishers.ofString(body.replace('\'', '"')));
        for (int i = 0; i < headers.length; i += 2) {
            request.setHeader(headers[i], headers[i + 1]);
        }
        return send(request);
    }

    Answer send(HttpRequest.Builder request) {
        Answer answer = exchange(request);
        contract.check(answer);
        return answer;
    }

    HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create(url + (path.startsWith("/q/") ? "" : "/api/v1") + path))
                .timeout(Duration.ofMinutes(2));
    }

    /** Publishes a flow whose steps are {@code a}, as given, and the end {@code z}. */
    void publish(String key, String stepA) {
        post("/flows", flow(key, stepA), "Content-Type", "application/yaml").is(201);
    }

    static String flow(String key, String stepA) {
        return "key: " + key + "\nstart: a\nsteps:\n  a: { " + stepA + ", next: z }\n  z: { type: end }\n";
    }

    /** Starts an instance, and gives its id once it waits. */
    String start(String flow, String body) {
        String id =
                post("/flows/" + flow + "/instances", body).is(201).path("id").asText();
        eventually("/instances/" + id, instance -> !instance.path("waits").isEmpty());
        return id;
    }

    JsonNode eventually(String path, Predicate<JsonNode> condition) {
        return await().pollDelay(Duration.ZERO)
                .atMost(Duration.ofMinutes(1))
                .until(() -> get(path).is(200), condition);
    }

    JsonNode completed(String instanceId) {
        return eventually(
                "/instances/" + instanceId,
                instance -> instance.path("state").asText().equals("completed"));
    }

    /** The values of one field in the items of a list. */
    static List<String> column(JsonNode list, String field) {
        return list.path("items")
                .valueStream()
                .map(item -> item.path(field).asText())
                .toList();
    }

    /** Sends text that no ordinary client would, and gives all that comes back. */
    String raw(String request) throws IOException {
        try (Socket socket = connect()) {
            socket.getOutputStream().write(request.getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    Socket connect() throws IOException {
        Socket socket =
                new Socket(InetAddress.getLoopbackAddress(), URI.create(url).getPort());
        socket.setSoTimeout(60_000);
        return socket;
    }

    private Answer exchange(HttpRequest.Builder request) {
        return new Answer(http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString(UTF_8))
                .join());
    }
}
