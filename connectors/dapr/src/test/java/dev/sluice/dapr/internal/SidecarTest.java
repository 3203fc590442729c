package dev.sluice.dapr.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.FlowFile;
import dev.sluice.InFlight;
import dev.sluice.Instance;
import dev.sluice.Limits;
import dev.sluice.OutgoingEvent;
import dev.sluice.Sluice;
import dev.sluice.cloudevents.internal.EventMapping;
import dev.sluice.dapr.internal.Sidecar.Fate;
import dev.sluice.testkit.TestEngine;
import dev.sluice.testkit.TestInstance;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Pub/sub and the actor, against a stand-in for the sidecar. */
@Timeout(120)
class SidecarTest {

    private static final String FLOW = "abandoned-conversation";
    private static final String CREATED = "{\"encounterId\": \"e-1\"}";

    private final Sidecar sidecar = new Sidecar();
    private final Map<String, TopicSource> sources = Map.of(
            "created",
            new TopicSource(
                    new TopicSource.Topic("bus", "encounter.created", "dead", false, Map.of()),
                    new EventMapping(null, null, null, null, Limits.defaults())),
            "clinic",
            new TopicSource(
                    new TopicSource.Topic("bus", "raw", null, true, Map.of()),
                    new EventMapping(
                            EventMapping.compile("= kind"),
                            EventMapping.compile("= encounterId"),
                            EventMapping.compileId("= messageId"),
                            null,
                            Limits.defaults())));

    @RegisterExtension
    final TestEngine engine = TestEngine.of(Path.of("../../examples/flows")).with(builder -> {
        sources.forEach(builder::source);
        builder.pollInterval(Duration.ofMillis(20))
                .sink(
                        "bus",
                        new TopicSink(sidecar.url(), new ApiToken(Sidecar.API_TOKEN), "bus", "history"),
                        "flow.published",
                        "instance.finished");
    });

    private AppChannel channel;

    SidecarTest() throws IOException {}

    @BeforeEach
    void open() throws IOException {
        channel = new AppChannel(
                engine.sluice(),
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                new ApiToken(Sidecar.APP_TOKEN),
                sources,
                true);
        sidecar.attach(channel.port());
    }

    @AfterEach
    void close() {
        channel.close();
        sidecar.close();
    }

    @Test
    void wrappedRawAndTypedMessagesTakeEffectOnce() {
        assertThat(engine.sluice().connectors().sources().get("created").healthy())
                .isFalse();
        String raw = "{\"kind\": \"encounter.created\", \"encounterId\": \"e-2\", \"messageId\": 7}";
        for (int delivery = 0; delivery < 2; delivery++) {
            assertThat(sidecar.deliver("encounter.created", "m-1", CREATED)).isEqualTo(Fate.ACKNOWLEDGED);
            assertThat(sidecar.deliver("raw", "", raw)).isEqualTo(Fate.ACKNOWLEDGED);
        }
        assertThat(engine.sluice().instances().query().count()).isEqualTo(2);

        sidecar.deliver(
                "encounter.created",
                "",
                "{\"specversion\": \"1.0\", \"id\": \"m-2\", \"type\": \"encounter.replied\", \"subject\": \"e-2\"}");
        engine.settle();
        engine.latest(FLOW).assertCompleted();
        assertThat(engine.sluice().connectors().sources().get("created").healthy())
                .isTrue();
    }

    @Test
    void jsonIsReadWhateverTypeItWasPublishedWithOrIfItWentAroundDapr() {
        List<String> types = Arrays.asList("application/vnd.acme.encounter+json", "text/plain", null);
        for (int n = 0; n < types.size(); n++) {
            assertThat(sidecar.deliver("encounter.created", "m-" + n, types.get(n), "{\"encounterId\": " + n + "}"))
                    .isEqualTo(Fate.ACKNOWLEDGED);
        }

        assertThat(engine.sluice().instances().query().list())
                .map(Instance::businessKey)
                .containsExactlyInAnyOrder("0", "1", "2");
    }

    @Test
    void theVerdictFollowsWhenStoppedAndTheCommit() {
        Map<String, Fate> fates =
                Map.of("hold", Fate.ACKNOWLEDGED, "drop", Fate.ACKNOWLEDGED, "dead-letter", Fate.DEAD_LETTERED);
        engine.sluice().flows().stop(FLOW);
        for (String policy : List.of("hold", "drop", "dead-letter")) {
            engine.publish(
                    FlowFile.of(
                            "{key: %s, triggers: {t: {event: encounter.created, whenStopped: %s}}, start: z, steps: {z: {type: end}}}"
                                    .formatted(FLOW, policy)),
                    InFlight.KEEP);
            assertThat(sidecar.deliver("encounter.created", policy, CREATED)).isEqualTo(fates.get(policy));
        }
        assertThat(engine.sluice().instances().query().count()).isEqualTo(1);

        String raw = "{\"kind\": \"encounter.created\", \"encounterId\": 1}";
        assertThat(sidecar.deliver("raw", "", raw))
                .as("with no dead-letter topic")
                .isEqualTo(Fate.REDELIVERED);
        assertThat(sidecar.deliver("raw", "", "not JSON")).isEqualTo(Fate.DISCARDED);
        assertThat(sidecar.deliver("encounter.created", "large", "\"" + "x".repeat(5 << 20) + "\""))
                .isEqualTo(Fate.DEAD_LETTERED);
        assertThat(sidecar.deliver("encounter.created", "many", "[" + "{},".repeat(1_000_000) + "0]"))
                .isEqualTo(Fate.DEAD_LETTERED);
        Sluice closed = Sluice.builder()
                .store("memory:")
                .flows(Path.of("../../examples/flows"))
                .start();
        closed.close();
        sources.get("clinic").start("clinic", closed.events());
        assertThat(sidecar.deliver("raw", "", raw))
                .as("when nothing can be committed")
                .isEqualTo(Fate.REDELIVERED);
    }

    @Test
    void theActorEditsInTurnWithTheConsolePublishesStopsAndStarts() throws InterruptedException {
        assertThat(sidecar.call("GET", "/dapr/config", "", Sidecar.APP_TOKEN).body())
                .contains("FlowDefinitionManager");
        TestInstance waiting = engine.start(FLOW, Map.of());
        long seen =
                sidecar.invoke(FLOW, "getFlowDefinition", "").path("revision").asLong();
        engine.sluice().flows().drafts().edit(FLOW, seen, Map.of("/name", "From the console"), List.of());

        assertThatThrownBy(() -> sidecar.invoke(
                        FLOW, "updateFlowDefinition", "{'baseRevision': " + seen + ", 'set': {'/name': 'Stale'}}"))
                .hasMessageContainingAll("draft-conflict", "Stale", "From the console");
        JsonNode draft = sidecar.invoke(
                FLOW,
                "updateFlowDefinition",
                "{'baseRevision': " + seen + ", 'set': {'/steps/await-reply/catch/abandoned/after': '5d'}}");
        assertThat(draft.at("/flow/name").asText()).isEqualTo("From the console");
        assertThatThrownBy(() -> sidecar.invoke(FLOW, "publish", "{'revision': " + seen + "}"))
                .hasMessageContaining("review it again");

        sidecar.failuresToCome.set(1);
        assertThat(sidecar.invoke(FLOW, "publish", "{'revision': " + draft.path("revision") + ", 'inFlight': 'retime'}")
                        .path("version")
                        .asInt())
                .isEqualTo(2);
        sidecar.invoke(FLOW, "stop", "");
        assertThat(sidecar.invoke(FLOW, "isActive", "").booleanValue()).isFalse();
        assertThat(sidecar.invoke(FLOW, "start", "").booleanValue()).isTrue();
        engine.advance("4d");
        waiting.assertWaitingAt("await-reply");
        engine.advance("1d");
        waiting.complete("close", Map.of());

        List<String> seenOnBus = new ArrayList<>();
        List<String> expected = List.of("flow-definition-updated flow.published 2", "history instance.finished ");
        while (!seenOnBus.containsAll(expected)) {
            engine.advance("1m");
            Sidecar.Published next = sidecar.published.poll(50, TimeUnit.MILLISECONDS);
            if (next != null) {
                seenOnBus.add(next.topic() + " " + next.event().path("type").asText() + " "
                        + next.event().at("/data/version").asText());
            }
        }
        assertThat(seenOnBus).noneMatch(line -> line.startsWith("history flow."));
    }

    @Test
    void aTopicThatFailsDoesNotRepeatTheEventsOfAnother() throws Exception {
        try (Sidecar bus = new Sidecar()) {
            TopicSink sink = new TopicSink(bus.url(), new ApiToken(Sidecar.API_TOKEN), "bus", "history");
            List<OutgoingEvent> batch = Stream.of("flow.stopped", "flow.published")
                    .map(type -> new OutgoingEvent(type, type, engine.now(), FLOW, null, null, null, Map.of(), null))
                    .toList();

            bus.refusedTopic = "flow-definition-updated";
            assertThatThrownBy(() -> sink.deliver(batch)).isInstanceOf(IOException.class);
            bus.refusedTopic = "none";
            sink.deliver(batch);
            sink.close();

            assertThat(bus.published)
                    .extracting(Sidecar.Published::topic)
                    .containsExactly("history", "flow-definition-updated");
        }
    }

    @Test
    void aNewFlowIsSavedWholeAndMistakesAndStrangersAreRefused() {
        sidecar.invoke(
                "new",
                "updateFlowDefinition",
                "{'baseRevision': 0, 'flow': {'key': 'new', 'start': 'z', 'steps': {'z': {'type': 'end'}}}}");
        assertThat(sidecar.invoke("new", "publish", "{'revision': 1}")
                        .path("version")
                        .asInt())
                .isEqualTo(1);
        assertThatThrownBy(() -> sidecar.invoke("new", "updateFlowDefinition", "{'flow': {}}"))
                .hasMessageContaining("baseRevision");
        assertThatThrownBy(() -> sidecar.invoke("new", "publish", "{'revision': 2, 'inflight': 'retime'}"))
                .hasMessageContaining("Unknown field");
        assertThatThrownBy(() -> sidecar.invoke("none", "stop", "")).hasMessageContaining("not-found");
        assertThatThrownBy(() -> sidecar.invoke("new", "explode", "")).hasMessageContaining("actor method not found");
        assertThat(sidecar.call("DELETE", "/actors/FlowDefinitionManager/new", "", Sidecar.APP_TOKEN)
                        .statusCode())
                .isEqualTo(200);

        for (String call : List.of(
                "GET /dapr/subscribe",
                "GET /dapr/config",
                "POST /events/created",
                "PUT /actors/FlowDefinitionManager/new/method/stop")) {
            assertThat(sidecar.call(call.split(" ", 2)[0], call.split(" ", 2)[1], "", Sidecar.API_TOKEN)
                            .statusCode())
                    .isEqualTo(401);
        }
        assertThat(sidecar.call("GET", "/healthz", "", "none").statusCode()).isEqualTo(200);
    }
}
