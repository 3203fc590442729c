package dev.sluice.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SharedServer.class)
final class ConnectorsIT {
    @TempDir
    Path scratch;

    @Test
    void theExampleTakesABacklogAndIsWatchedAndRepairedFromTheCommandLine() throws Exception {
        BrokerClient broker = BrokerClient.shared();
        String queue = "test-" + UUID.randomUUID();
        String out = queue + ".out";
        Path config = Files.writeString(
                scratch.resolve("sluice.yaml"),
                Files.readString(Path.of("../examples/rabbitmq/sluice.yaml"))
                        .replace("${RABBITMQ_URL}", broker.url())
                        .replace("flows: ", "flows: ../")
                        .replace("encounters", queue)
                        .replace("sluice.events", out));
        broker.use(channel -> channel.queueDeclare(queue, true, false, false, Map.of()));
        broker.send(
                queue,
                List.of(
                        "{'kind': 'encounter.created', 'encounterId': 1, 'messageId': 'm1'}",
                        "{'kind': 'encounter.replied', 'encounterId': 1, 'messageId': 'm2'}",
                        "not JSON"));
        String store = "sqlite:" + scratch.resolve("sluice.db");

        try (ServerProcess server = new ServerProcess("--store", store, "--config", config.toString())) {
            Api api = server.api();
            api.eventually(
                    "/sinks", sinks -> sinks.at("/items/0/failure").asText().contains("no queue"));
            api.eventually(
                    "/sources", sources -> sources.at("/items/0/deadLettered").asInt() == 1);
            assertThat(run(api, "source", "list").succeeded()).containsPattern("clinic +up +2 +1 ");
            assertThat(run(api, "sink", "list").succeeded()).containsPattern("outcomes +1 +0 +\\d+s .*no queue");
            assertMetrics(api);
            assertThat(run(api, "source", "dead-letters", "clinic").succeeded()).containsPattern("JSON.* +not JSON");
            api.eventually(
                    "/sources", sources -> sources.at("/items/0/deadLetters").asInt() == 1);

            assertThat(run(api, "source", "replay", "clinic").succeeded()).contains("replayed: 1.");
            api.eventually(
                    "/sources",
                    sources -> sources.at("/items/0/deadLettered").asInt() == 2
                            && sources.at("/items/0/deadLetters").asInt() == 1);
            assertThat(run(api, "source", "replay", "other").failedWith(1)).contains("not-found");
            assertThat(run(api, "sink", "remove", "outcomes").failedWith(1)).contains("settings first");
            broker.bind(out, out);
            api.eventually("/sinks", sinks -> sinks.at("/items/0/pending").asInt() == 0);
            assertThat(broker.drain(out))
                    .map(event -> event.at("/data/state").asText())
                    .containsExactly("completed");
        } finally {
            broker.use(channel -> List.of(
                    channel.queueDelete(queue),
                    channel.queueDelete(queue + ".dead"),
                    channel.queueDelete(out),
                    channel.exchangeDelete(out)));
        }

        try (ServerProcess server = new ServerProcess("--store", store)) {
            run(server.api(), "sink", "remove", "outcomes").succeeded();
            assertThat(run(server.api(), "sink", "list").succeeded()).contains("No sinks.");
        }
    }

    @Test
    void cloudEventsKeepTheirDigitsAndAreKnownBySourceAndIdInEitherMode(Api api) {
        api.publish("priced", "type: receive, event: priced");
        String id = api.start("priced", "{'businessKey': 'é 1'}");
        String[] binary = {
            "CE-SpecVersion", "1.0", "ce-type", "priced", "ce-source", "/shop", "ce-id", "1", "ce-subject", "%C3%A9%201"
        };
        String structured = "{'specversion': '1.0', 'type': 'priced', 'source': '/shop', 'id': '1'}";

        assertThat(api.post("/events", "{'price': 1.10}", binary)
                        .is(202)
                        .path("duplicate")
                        .asBoolean())
                .isFalse();
        assertThat(api.post("/events", structured, "Content-Type", "application/cloudevents+json; charset=utf-8")
                        .is(202)
                        .path("duplicate")
                        .asBoolean())
                .isTrue();
        api.completed(id);
        assertThat(api.get("/instances/" + id).response().body()).contains("\"price\":1.10");

        String other = api.start("priced", "{}");
        api.post("/instances/" + other + "/events", "", binary).is(202);
        api.completed(other);

        String quoted = api.start("priced", "{'businessKey': 'a b\\\\é'}");
        binary[7] = "2";
        binary[9] = "\"a b\\\\%C3%A9\"";
        api.post("/events", "", binary).is(202);
        api.completed(quoted);

        assertThat(api.post("/events", "{}", "ce-specversion", "1.0", "ce-id", "1", "ce-type", "t")
                        .isProblem(400, "bad-request"))
                .contains("source");
        assertThat(api.post("/events", "[]", "Content-Type", "application/cloudevents-batch+json")
                        .isProblem(400, "bad-request"))
                .contains("Batches");
    }

    private static void assertMetrics(Api api) {
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(api.get("/q/metrics").response().body())
                        .containsPattern("sluice_source_healthy\\{.*source=\"clinic\"} 1")
                        .containsPattern("sluice_source_dead_lettered_total\\{.*source=\"clinic\"} 1")
                        .containsPattern("sluice_events_sent_total\\{.*outcome=\"taken\"} 2")
                        .containsPattern("sluice_sink_pending\\{.*sink=\"outcomes\"} 1")
                        .containsPattern(
                                "sluice_steps_finished_total\\{flow=\"abandoned-conversation\".*step=\"await-reply\"} 1")
                        .contains(
                                "sluice_commit_duration_seconds_bucket",
                                "sluice_sink_lag_seconds",
                                "jvm_memory_used_bytes"));
    }

    private static Outcome run(Api api, String... arguments) {
        return Outcome.of(Stream.concat(Stream.of(arguments), Stream.of("--url", api.url()))
                .toArray(String[]::new));
    }
}
