package dev.sluice.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.server.wire.RequestJson;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Sends large requests as a patient client would, and keeps no more of the answers than it needs. */
final class HostileClient {
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final String url;

    HostileClient(String url) {
        this.url = url;
    }

    /** Repeats the request while the node says that it is busy, and gives the answer, which must have one of the statuses. */
    byte[] send(String method, String path, String body, Integer... statuses) {
        HttpRequest request = HttpRequest.newBuilder(URI.create(url + "/api/v1" + path))
                .timeout(Duration.ofMinutes(5))
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .build();
        for (int tries = 1; ; tries++) {
            HttpResponse<byte[]> answer = http.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray())
                    .join();
            if (answer.statusCode() != 503 || tries == 30) {
                assertThat(answer.statusCode())
                        .as(() -> method + " " + path + ": "
                                + new String(
                                        answer.body(), 0, Math.min(300, answer.body().length), StandardCharsets.UTF_8))
                        .isIn((Object[]) statuses);
                return answer.body();
            }
        }
    }

    byte[] post(String path, String body) {
        return send("POST", path, body, 200, 201, 202);
    }

    byte[] get(String path) {
        return send("GET", path, "", 200);
    }

    JsonNode json(String path) {
        return RequestJson.parse(get(path));
    }

    /** Publishes a flow that starts at {@code a} and has the end {@code z}. */
    void publish(String key, String steps) {
        post("/flows", flow(key, steps));
    }

    static String flow(String key, String steps) {
        return "key: " + key + "\nstart: a\nsteps: { " + steps + ", z: { type: end } }";
    }

    void start(String flow, String id, String variables) {
        post("/flows/" + flow + "/instances", "{\"id\": \"" + flow + id + "\", \"variables\": " + variables + "}");
    }

    /** Reads every page of a list, and gives the number of items. */
    int count(String path) {
        int items = 0;
        String cursor = "";
        do {
            JsonNode page = json(path + (path.contains("?") ? "&" : "?") + "limit=1000" + cursor);
            items += page.path("items").size();
            cursor = page.hasNonNull("next") ? "&cursor=" + page.path("next").asText() : "";
        } while (!cursor.isEmpty());
        return items;
    }

    void awaitCount(String flow, String metric, long count) {
        await(flow + " to have " + count + " " + metric)
                .atMost(Duration.ofMinutes(20))
                .until(() -> json("/flows/" + flow + "/metrics").path(metric).asLong() == count);
    }

    static void atOnce(int threads, int times, IntConsumer work) {
        try (ExecutorService pool = Executors.newFixedThreadPool(threads)) {
            IntStream.range(0, times)
                    .mapToObj(i -> CompletableFuture.runAsync(() -> work.accept(i), pool))
                    .toList()
                    .forEach(CompletableFuture::join);
        }
    }
}
