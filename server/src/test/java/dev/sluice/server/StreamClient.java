package dev.sluice.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.server.wire.RequestJson;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A client of a flow's stream, which holds each event against the OpenAPI document. */
final class StreamClient implements AutoCloseable {
    private static final Map<String, String> SCHEMAS = Map.of(
            "draft", "DraftEdit", "editors", "Editors", "state", "Flow", "rollout", "Rollout", "counts", "FlowMetrics");

    private final Api api;
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final StringBuilder received = new StringBuilder();
    private final CompletableFuture<Void> ended;

    StreamClient(Api api, HttpRequest.Builder request) throws IOException, InterruptedException {
        this.api = api;
        HttpResponse<Stream<String>> response =
                http.send(request.header("Accept", "text/event-stream").build(), HttpResponse.BodyHandlers.ofLines());
        assertThat(response.headers().firstValue("Content-Type").orElse("")).startsWith("text/event-stream");
        ended = CompletableFuture.runAsync(() -> response.body().forEach(this::receive), Thread::startVirtualThread);
    }

    /** Waits for an event of the name whose data meets the condition, and gives all of that name so far. */
    List<JsonNode> until(String name, Predicate<JsonNode> condition) {
        List<JsonNode> events = await().atMost(Duration.ofMinutes(1))
                .until(() -> named(name), all -> all.stream().anyMatch(condition));
        events.forEach(data -> api.contract().check(Contract.named(SCHEMAS.get(name)), data));
        return events;
    }

    /** Fails if the stream was cut off instead. */
    void awaitEnd() {
        assertThat(ended).succeedsWithin(Duration.ofMinutes(1));
    }

    private synchronized void receive(String line) {
        received.append(line).append('\n');
    }

    private synchronized List<JsonNode> named(String name) {
        return Pattern.compile("event: " + name + "\n(?:id: \\d+\n)?data: (.*)\n\n")
                .matcher(received)
                .results()
                .map(event -> RequestJson.parse(event.group(1).getBytes(UTF_8)))
                .toList();
    }

    @Override
    public void close() {
        http.shutdownNow();
    }
}
