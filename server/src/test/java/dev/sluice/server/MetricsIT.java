package dev.sluice.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** It leaves its scrape in target/scrape.txt, which monitoring/tests/check.py holds the alerts and the dashboard against. */
class MetricsIT {
    @Test
    void aScrapeShowsHowFlowsStand(@TempDir Path scratch) throws IOException {
        try (Receiver receiver = new Receiver()) {
            // The receiver is no broker, so the source is down.
            Path config = Files.writeString(scratch.resolve("sluice.yaml"), """
                    flows: ../monitoring/tests/watched.yaml
                    sources: { shop: { rabbitmq: "%s", queue: orders } }
                    sinks: { audit: { webhook: "%s" } }
                    """.formatted(
                            receiver.url().replace("http", "amqp"), receiver.url()));
            try (ServerProcess server = new ServerProcess("--store", "memory:", "--config", config.toString())) {
                Files.writeString(Path.of("target/scrape.txt"), scrapeAfterWork(server.api()));
            }
        }
    }

    private static String scrapeAfterWork(Api api) {
        api.send("PUT", "/throttles/payments", "{'rate': '10/s', 'concurrent': 5}")
                .is(200);
        api.post("/events", "{'type': 'unheard'}").is(202);
        for (String answer : List.of("complete", "fail")) {
            api.post("/flows/watched/instances", "").is(201);
            JsonNode task = api.post("/tasks/fetch", "{'topics': ['watched'], 'worker': 'w', 'wait': '1m'}")
                    .is(200)
                    .at("/items/0");
            api.post("/tasks/" + task.path("id").asText() + "/" + answer, "{'token': " + task.path("token") + "}")
                    .is(200);
        }
        api.post("/flows/watched/instances", "").is(201);
        Supplier<String> scrape =
                () -> api.get("/q/metrics").response().body().replaceAll(",?otel_scope_name=\"[^\"]*\"", "");
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(scrape.get())
                        .contains(
                                "sluice_node_ready{} 1.0",
                                "sluice_flow_incidents{flow=\"watched\"} 1.0",
                                "sluice_flow_instances{flow=\"watched\",state=\"active\"} 2.0",
                                "sluice_flow_instances{flow=\"watched\",state=\"completed\"} 1.0",
                                "sluice_flow_stopped{flow=\"watched\"} 0.0",
                                "sluice_queue_lag_seconds{flow=\"watched\",kind=\"topic\",name=\"watched\"}",
                                "sluice_sink_delivered_total"));

        api.post("/incidents/retry", "").is(200);
        api.post("/flows/watched/stop", "").is(200);
        assertThat(scrape.get())
                .contains("sluice_flow_incidents{flow=\"watched\"} 0.0", "sluice_flow_stopped{flow=\"watched\"} 1.0");
        return api.get("/q/metrics").response().body();
    }
}
