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

/** Stands in for Dapr's sidecar, with the envelopes that Dapr 1.18 sends and its reading of an application's answers. */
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

    Fate deliver(String topic, String id, String message) {
        return deliver(
                topic,
                id,
                message.contains("specversion") ? "application/cloudevents+json" : "application/json",
                message);
    }

    /** Without a content type, the message was published straight to the broker. */
    Fate deliver(String topic, String id, String contentType, String message) {
        JsonNode subscription = json(call("GET", "/dapr/subscribe", "", APP_TOKEN))
                .valueStream()
                .filter(candidate -> candidate.path("topic").asText().equals(topic))
                .findFirst()
                .orElseThrow();
        String body = subscription.at("/metadata/rawPayload").asText().equals("true")
                ? wrappedRaw(topic, message)
                : contentType == null ? message : wrapped(topic, id, contentType, message);
        HttpResponse<String> answer = call("POST", subscription.path("route").asText(), body, APP_TOKEN);
        String status = answer.statusCode() == 404
                ? "DROP"
                : answer.statusCode() / 100 == 2 ? json(answer).path("status").asText("SUCCESS") : "RETRY";
        return switch (status) {
            case "SUCCESS" -> Fate.ACKNOWLEDGED;
            case "DROP" -> subscription.has("deadLetterTopic") ? Fate.DEAD_LETTERED : Fate.DISCARDED;
            default -> Fate.REDELIVERED;
        };
    }

    /** Only 200 is success. The caller gets any other answer as text in an error. */
    JsonNode invoke(String id, String method, String argument) {
        HttpResponse<String> answer = call(
                "PUT",
                "/actors/FlowDefinitionManager/" + id + "/method/" + method,
                argument.replace('\'', '"'),
                APP_TOKEN);
        if (answer.statusCode() != 200) {
            throw new IllegalStateException("error invoke actor method: "
                    + (answer.statusCode() == 404
                            ? "actor method not found: "
                                    + answer.uri().getPath().substring(1)
                            : "error from actor service: (" + answer.statusCode() + ") " + answer.body()));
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

    private static String wrapped(String topic, String id, String contentType, String message) {
        Map<String, Object> event = envelope(topic, id, "producer");
        event.putAll(Map.of("time", "2026-01-02T03:04:05Z", "traceid", "", "traceparent", "", "tracestate", ""));
        event.putAll(
                switch (contentType) {
                    case "application/cloudevents+json" -> Json.parseObject(message);
                    case "application/json" -> Map.of("datacontenttype", contentType, "data", Json.parse(message));
                    default -> Map.of("datacontenttype", contentType, "data", message);
                });
        return Json.write(event);
    }

    /** With a new id each time. */
    private static String wrappedRaw(String topic, String message) {
        Map<String, Object> event = envelope(topic, UUID.randomUUID().toString(), "Dapr");
        event.put("datacontenttype", "application/octet-stream");
        event.put("data_base64", Base64.getEncoder().encodeToString(message.getBytes(UTF_8)));
        return Json.write(event);
    }

    private static Map<String, Object> envelope(String topic, String id, String source) {
        return new HashMap<>(Map.of(
                "specversion",
                "1.0",
                "id",
                id,
                "source",
                source,
                "type",
                "com.dapr.event.sent",
                "topic",
                topic,
                "pubsubname",
                "bus"));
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
