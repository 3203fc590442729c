package dev.sluice.acceptance.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.sluice.Draft;
import dev.sluice.Event;
import dev.sluice.FlowFile;
import dev.sluice.HistoryEvent;
import dev.sluice.InFlight;
import dev.sluice.Instance;
import dev.sluice.NewInstance;
import dev.sluice.OutgoingEvent;
import dev.sluice.Publication;
import dev.sluice.Rehearsal;
import dev.sluice.Rehearsals;
import dev.sluice.Rollout;
import dev.sluice.Sluice;
import dev.sluice.SluiceException.Code;
import dev.sluice.TaskContext;
import dev.sluice.acceptance.Jvm;
import dev.sluice.acceptance.MongoDatabases;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import dev.sluice.testkit.ManualClock;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Opens a store that the last release has just written and died on, and runs all that is in it to its end. */
class ReleasedStoreTest {
    private final Properties kept = new Properties();
    private final Queue<OutgoingEvent> delivered = new ConcurrentLinkedQueue<>();
    private final Set<String> httpRequests = ConcurrentHashMap.newKeySet();
    private volatile int httpStatus = 503;
    private HttpServer http;
    private Rig rig;
    private Sluice sluice;

    @TempDir
    private Path scratch;

    @BeforeEach
    void serve() throws IOException {
        http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        http.createContext("/", exchange -> {
            try (exchange) {
                httpRequests.add(String.join(
                        " ",
                        exchange.getRequestMethod(),
                        exchange.getRequestHeaders().getFirst("X-Key"),
                        new String(exchange.getRequestBody().readAllBytes(), UTF_8),
                        exchange.getRequestHeaders().getFirst("Idempotency-Key")));
                exchange.sendResponseHeaders(httpStatus, -1);
            }
        });
        http.start();
    }

    @AfterEach
    void close() {
        http.stop(0);
        if (rig != null) {
            rig.close();
        }
    }

    @OnEveryStore(except = TestStore.MEMORY)
    void allThatTheLastReleaseStoredRunsToItsEnd(TestStore store) throws IOException, InterruptedException {
        rig = new Rig(store.createUnused());
        String host = "127.0.0.1:" + http.getAddress().getPort();
        writeWithLastRelease("http://" + host);
        httpStatus = 200;
        rig.clock.advance(StoreWriter.TIME_TAKEN);
        try (Sluice idle =
                Sluice.builder().store(rig.database.url()).clock(rig.clock).build()) {
            assertThat(idle.upgrade().state().finished()).isEqualTo(store == TestStore.SQLITE);
            assertThat(idle.flows().get("rollout").rollout().done()).isBetween(1L, StoreWriter.ROLLED_OUT - 1L);
            assertThat(idle.connectors().sinks().get("audit").pending()).isPositive();
        }

        sluice = rig.handler("slow", TaskContext::idempotencyKey)
                .handler("flaky", task -> null)
                .handler("later", task -> null)
                .configure(builder -> builder.allowHttp(host).secret("KEY", "secret"))
                .configure(builder -> builder.sink("audit", delivered::addAll))
                .sluice();
        checkWhatIsRemembered();
        answerHalf();
        assertThat(sluice.upgrade().finish().finished()).isTrue();
        MongoDatabases.shardIfPossible(rig.database);
        answerTheRest();

        checkOutcomes();
        checkDeliveries();
        checkRehearsals();
    }

    private void writeWithLastRelease(String url) throws IOException, InterruptedException {
        Path out = scratch.resolve("out");
        Path log = scratch.resolve("log");
        Process writer = Jvm.LAST_RELEASE
                .running(scratch, StoreWriter.class, rig.database.url(), ManualClock.START.toString(), url)
                .redirectOutput(out.toFile())
                .redirectError(log.toFile())
                .start();
        try {
            assertThat(writer.waitFor(3, TimeUnit.MINUTES) && writer.exitValue() == 0)
                    .as(Files.readString(log))
                    .isTrue();
        } finally {
            writer.destroyForcibly();
        }
        try (var lines = Files.newBufferedReader(out)) {
            kept.load(lines);
        }
    }

    private void checkWhatIsRemembered() {
        assertThat(sluice.flows()
                        .load(Stream.of(Scenario.values()).map(Scenario::file).toList()))
                .noneMatch(Publication::added);
        assertThat(sluice.instances()
                        .start(NewInstance.of("finished").id("finished"))
                        .created())
                .isFalse();
        assertThat(rig.send(Event.of("part").key("x").data(1).id("first-part")).duplicate())
                .isTrue();
        Rig.assertRefused(
                Code.DUPLICATE_BUSINESS_KEY,
                "rollout-0",
                () -> sluice.instances().start(NewInstance.of("rollout").businessKey("rollout-0")));
        assertThat(sluice.tasks().query().assignee("ann").count()).isOne();
        assertThat(rig.get("paused").state()).isEqualTo(Instance.State.PAUSED);
        assertThat(rig.get("stopped").state()).isEqualTo(Instance.State.ACTIVE);
    }

    private void answerHalf() {
        sluice.tasks().complete(kept.getProperty("task"), kept.getProperty("lease"), Map.of());
        rig.send(Event.of("part").key("y").data(2));
        sluice.incidents().retry(rig.openIncidents("incident").getFirst().id());
        sluice.instances().resume("paused");
        rig.advance("20m");
        rig.advance("50m");
    }

    private void answerTheRest() {
        rig.fetch("waiting").forEach(task -> sluice.tasks().complete(task.id(), task.token(), Map.of()));
        rig.complete("person", "a", Map.of());
        sluice.flows().start("stopped");
        Draft draft = sluice.flows().drafts().get("timer");
        sluice.flows().drafts().publish("timer", draft.revision(), InFlight.RETIME);
        rig.advance("1h");
        rig.advance("1d");
        assertThat(rig.get("timer").state()).as("re-timed by the draft").isEqualTo(Instance.State.ACTIVE);
        rig.advance("1d");
        rig.send(Event.of("withdrawn").key("catches"));
    }

    private void checkOutcomes() {
        for (Scenario scenario : Scenario.values()) {
            List<Instance> all = sluice.instances().query().flow(scenario.key()).list();
            assertThat(all)
                    .as(scenario.key())
                    .hasSize(
                            switch (scenario) {
                                case ROLLOUT -> StoreWriter.ROLLED_OUT;
                                case CHILD -> 3;
                                case STOPPED, CRON -> 2;
                                default -> 1;
                            })
                    .allMatch(instance -> instance.state() == Instance.State.COMPLETED);
            assertThat(sluice.flows().metrics(scenario.key()).completed()).isEqualTo(all.size());
        }
        assertThat(sluice.flows().get("rollout").rollout())
                .extracting(Rollout::state, Rollout::done)
                .containsExactly(Rollout.State.DONE, (long) StoreWriter.ROLLED_OUT);
        assertThat(rig.get("receive").variables())
                .containsEntry("parts", Map.of("x", 1, "y", 2))
                .containsEntry("a.$b", List.of("é"));
        assertThat(rig.get("early-event").variables()).containsEntry("early", true);
        assertThat(rig.get("node-lease").variables()).containsEntry("key", kept.getProperty("idempotencyKey"));
        assertThat(rig.get("call").variables()).containsEntry("items", List.of(0, 1, 2));
        assertThat(rig.get("catches").variables()).containsEntry("reminders", 2);
        assertThat(httpRequests).singleElement().asString().startsWith("POST secret {\"n\":1} ");
    }

    private void checkDeliveries() {
        Rig.await("the sink", () -> sluice.connectors().sinks().get("audit").pending() == 0);
        for (Instance instance : sluice.instances().query().list()) {
            assertThat(delivered)
                    .filteredOn(event -> instance.id().equals(event.instanceId()))
                    .extracting(OutgoingEvent::step)
                    .as(instance.id())
                    .isEqualTo(sluice.instances().history(instance.id()).stream()
                            .map(HistoryEvent::step)
                            .toList());
        }
        assertThat(delivered)
                .filteredOn(event -> event.type().equals("before-upgrade"))
                .extracting(OutgoingEvent::data)
                .containsExactly(Map.of("text", "é\0😀"));
    }

    /** What came in under the last release is not on record, even for an instance that has gone on since. */
    private void checkRehearsals() {
        Rehearsals rehearsals = sluice.flows().rehearsals();
        for (Scenario scenario : Scenario.values()) {
            Rehearsal rehearsal = rehearsals.run(
                    FlowFile.of(scenario.text().replace("done: { type: end }", "done: { type: end, error: changed }")));
            // The ticks and the held event have taken all their steps under this release.
            int followed = scenario == Scenario.CRON ? 2 : scenario == Scenario.STOPPED ? 1 : 0;
            assertThat(rehearsal.different()).as(scenario.key()).isEqualTo(followed);
            assertThat(rehearsal.unknown())
                    .as(scenario.key())
                    .isEqualTo(sluice.instances().query().flow(scenario.key()).count() - followed);
            assertThat(rehearsal.unknowns())
                    .as(scenario.key())
                    .allMatch(unknown -> unknown.reason() == Rehearsal.Reason.NO_HISTORY);
        }
    }
}
