package dev.sluice.dapr.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.sluice.internal.json.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;

/** Stands in for Dapr's sidecar, with its reading of an application's answers. */
final class Sidecar implements AutoCloseable {

    static final String APP_TOKEN = "for-the-app";
    static final String API_TOKEN = "for-the-sidecar";

    enum Fate {
        ACKNOWLEDGED,
        REDELIVERED,
        DEAD_LETTERED,
        DISCARDED
    }

    record Published(String topic, JsonNode event) {}

    final BlockingQueue<Published> published = new LinkedBlockingQueue<>();
    final AtomicInteger failuresToCome = new AtomicInteger();
    volatile String refusedTopic = "none";

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final HttpServer api;
    private int appPort;

    Sidecar() throws IOException {
        api = HttpServer.create(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0, "/v1.0/publish/bus/", this::publish);
        api.start();
    }

    String url() {
        return "http://127.0.0.1:" + api.getAddress().getPort();
    }

    void attach(int port) {
        appPort = port;
    }

    /** Wraps a message as Dapr does one that is not a CloudEvent. A raw one gets a new id each time. */
    Fate deliver(String topic, String id, String message) {
        JsonNode subscription = json(call("GET", "/dapr/subscribe", "", APP_TOKEN))
                .valueStream()
                .filter(candidate -> candidate.path("topic").asText().equals(topic))
                .findFirst()
                .orElseThrow();
        Map<String, Object> event = new HashMap<>(Map.of(
                "specversion",
                "1.0",
                "source",
                "producer",
                "type",
                "com.dapr.event.sent",
                "topic",
                topic,
                "pubsubname",
                "bus",
                "traceid",
                "",
                "tracestate",
                ""));
        if (subscription.at("/metadata/rawPayload").asText().equals("true")) {
            event.putAll(Map.of(
                    "id",
                    UUID.randomUUID(),
                    "datacontenttype",
                    "application/octet-stream",
                    "data_base64",
                    Base64.getEncoder().encodeToString(message.getBytes(UTF_8))));
        } else if (message.contains("specversion")) {
            event.putAll(Json.parseObject(message));
        } else {
            event.putAll(Map.of("id", id, "datacontenttype", "application/json", "data", Json.parse(message)));
        }
        HttpResponse<String> answer = call("POST", subscription.path("route").asText(), Json.write(event), APP_TOKEN);
        String status = answer.statusCode() == 404
                ? "DROP"
                : answer.statusCode() / 100 == 2 ? json(answer).path("status").asText("SUCCESS") : "RETRY";
        return switch (status) {
            case "SUCCESS" -> Fate.ACKNOWLEDGED;
            case "DROP" -> subscription.has("deadLetterTopic") ? Fate.DEAD_LETTERED : Fate.DISCARDED;
            default -> Fate.REDELIVERED;
        };
    }

    /** Only 200 is success. */
    JsonNode invoke(String id, String method, String argument) {
        HttpResponse<String> answer = call(
                "PUT",
                "/actors/FlowDefinitionManager/" + id + "/method/" + method,
                argument.replace('\'', '"'),
                APP_TOKEN);
        if (answer.statusCode() != 200) {
            throw new IllegalStateException(answer.statusCode() == 404 ? "actor method not found" : answer.body());
        }
        return json(answer);
    }

    HttpResponse<String> call(String method, String path, String body, String token) {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + appPort + path))
                .header("dapr-api-token", token)
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .build();
        return http.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
    }

    @Override
    public void close() {
        api.stop(0);
        http.shutdownNow();
    }

    private void publish(HttpExchange exchange) throws IOException {
        try (exchange) {
            JsonNode body = Json.MAPPER.readTree(exchange.getRequestBody().readAllBytes());
            boolean isKnown = API_TOKEN.equals(exchange.getRequestHeaders().getFirst("dapr-api-token"));
            boolean fails = exchange.getRequestURI().getPath().endsWith("/" + refusedTopic)
                    || failuresToCome.getAndDecrement() > 0;
            int status = !isKnown ? 401 : fails ? 500 : 204;
            if (status == 204
                    && exchange.getRequestHeaders()
                            .getFirst("Content-Type")
                            .startsWith("application/cloudevents+json")) {
                published.add(
                        new Published(exchange.getRequestURI().getPath().replace("/v1.0/publish/bus/", ""), body));
            }
            exchange.sendResponseHeaders(status, -1);
        }
    }

    private static JsonNode json(HttpResponse<String> answer) {
        return Json.read(answer.body(), JsonNode.class);
    }
}
