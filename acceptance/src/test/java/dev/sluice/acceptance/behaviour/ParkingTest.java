package dev.sluice.acceptance.behaviour;

import static dev.sluice.acceptance.Rig.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Connectors;
import dev.sluice.HistoryEvent;
import dev.sluice.HistoryLevel;
import dev.sluice.NewInstance;
import dev.sluice.OutgoingEvent;
import dev.sluice.Sink;
import dev.sluice.SluiceException;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import dev.sluice.internal.store.row.Shelf;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.IntStream;

class ParkingTest {
    private static final String ASK =
            "key: ask\nstart: ask\nsteps: { ask: { type: external, next: done }, done: { type: end } }";

    private final List<OutgoingEvent> received = new CopyOnWriteArrayList<>();
    private final AtomicInteger failures = new AtomicInteger();
    private volatile Predicate<OutgoingEvent> refuses =
            event -> event.type().equals("step.finished") && event.instanceId().startsWith("bad");

    private Rig rig(TestStore store) {
        Sink sink = events -> {
            if (events.stream().anyMatch(refuses)) {
                failures.incrementAndGet();
                throw new IOException("answered 422");
            }
            received.addAll(events);
        };
        Rig rig = new Rig(store)
                .configure(builder -> builder.pollInterval(Duration.ofMillis(20))
                        .sink("crm", sink, "instance.*", "step.*", "variables.*"));
        rig.publish(ASK);
        return rig;
    }

    private static void run(Rig rig, String id) {
        rig.complete(rig.start(NewInstance.of("ask").id(id)), "ask", Map.of("n", 1));
    }

    private static Connectors.SinkStatus awaitNonePending(Rig rig) {
        Rig.await("the sink", () -> rig.sluice().connectors().sinks().get("crm").pending() == 0);
        return rig.sluice().connectors().sinks().get("crm");
    }

    private List<String> idsSeenOf(String instance) {
        return received.stream()
                .filter(event -> instance.equals(event.instanceId()))
                .map(OutgoingEvent::id)
                .toList();
    }

    private static List<String> idsInHistory(Rig rig, String instance) {
        return rig.sluice().instances().history(instance).stream()
                .map(HistoryEvent::id)
                .toList();
    }

    @OnEveryStore
    void refusedEventsAreParkedWithThoseBehindThemAndReplayedInOrder(TestStore store) {
        try (Rig rig = rig(store)) {
            Connectors connectors = rig.sluice().connectors();
            for (int i = 0; i < 12; i++) {
                run(rig, "bad" + i);
                run(rig, "good" + i);
            }

            assertThat(awaitNonePending(rig).parked()).isEqualTo(12 * 3);
            assertThat(idsSeenOf("good11")).isEqualTo(idsInHistory(rig, "good11"));
            assertThat(idsSeenOf("bad11")).isEqualTo(idsInHistory(rig, "bad11").subList(0, 2));
            assertThat(connectors.parked("crm", 100, null).items()).hasSize(12).allSatisfy(parked -> {
                assertThat(parked.eventId())
                        .isEqualTo(idsInHistory(rig, parked.instanceId()).get(2));
                assertThat(parked.failure()).isEqualTo("answered 422");
                assertThat(parked.waitingBehind()).isEqualTo(2);
            });

            refuses = event -> false;
            assertThat(connectors.replayParked("crm")).isEqualTo(12);
            Rig.await("the replay", () -> connectors.sinks().get("crm").parked() == 0);
            assertThat(idsSeenOf("bad11")).isEqualTo(idsInHistory(rig, "bad11"));
            assertThat(rig.node().store.scanDocuments(Shelf.PARKED, "", null, 1))
                    .isEmpty();
        }
    }

    @OnEveryStore
    void laterEventsJoinAParkedOneAndGoOnOnceItIsDiscarded(TestStore store) {
        refuses = event ->
                event.type().equals("instance.started") && event.instanceId().equals("bad");
        try (Rig rig = rig(store)) {
            Connectors connectors = rig.sluice().connectors();
            rig.start(NewInstance.of("ask").id("bad"));
            Rig.await("a failure", () -> failures.get() > 0);
            run(rig, "good");
            assertThat(awaitNonePending(rig).parked()).isEqualTo(1);
            rig.complete("bad", "ask", Map.of("n", 1));
            assertThat(awaitNonePending(rig).parked()).isEqualTo(5);

            int before = failures.get();
            rig.advance("1m");
            Rig.await("a try of its own", () -> failures.get() > before);
            assertThat(idsSeenOf("bad")).isEmpty();

            String id = connectors.parked("crm", 1, null).items().getFirst().id();
            connectors.discardParked("crm", id);
            assertRefused(SluiceException.Code.NOT_FOUND, "no parked event", () -> connectors.discardParked("crm", id));
            Rig.await("the rest", () -> connectors.sinks().get("crm").parked() == 0);
            assertThat(idsSeenOf("bad")).isEqualTo(idsInHistory(rig, "bad").subList(1, 5));
        }
    }

    @OnEveryStore(except = {TestStore.SQLITE, TestStore.POSTGRESQL, TestStore.MONGODB})
    void anOutageParksNothing(TestStore store) {
        refuses = event -> true;
        try (Rig rig = rig(store)) {
            IntStream.range(0, 8).forEach(i -> run(rig, "one" + i));
            Rig.await("many failures", () -> failures.get() > 40);
            refuses = event -> false;

            assertThat(awaitNonePending(rig).parked()).isZero();
            assertThat(received).hasSize(8 * 5);
        }
    }

    @OnEveryStore(except = {TestStore.POSTGRESQL, TestStore.MONGODB})
    void anEventHasOneIdInShortHistoryAndAtTheSink(TestStore store) {
        try (Rig rig = new Rig(store)
                .configure(builder -> builder.historyLevel(HistoryLevel.OUTCOME).sink("crm", received::addAll))) {
            rig.publish(ASK);
            run(rig, "one");
            awaitNonePending(rig);

            assertThat(idsSeenOf("one")).hasSize(5).doesNotHaveDuplicates();
            assertThat(received)
                    .filteredOn(event -> event.type().startsWith("instance."))
                    .extracting(OutgoingEvent::id)
                    .isEqualTo(idsInHistory(rig, "one"));
        }
    }
}
