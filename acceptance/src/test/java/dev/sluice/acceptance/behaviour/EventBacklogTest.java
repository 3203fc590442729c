package dev.sluice.acceptance.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Event;
import dev.sluice.FlowFile;
import dev.sluice.InFlight;
import dev.sluice.Instance;
import dev.sluice.NewInstance;
import dev.sluice.Sluice;
import dev.sluice.Wait;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import dev.sluice.acceptance.WatchedStore;
import dev.sluice.internal.store.row.Shelf;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** The cost of an event, counted in reads and in bytes written, does not grow with the events or keys around it. */
class EventBacklogTest {
    private static final String GATHER = """
        key: gather
        start: wait
        steps:
          wait: { type: receive, event: part, key: = keys, next: done, catch: { late: { after: 1h, next: done } } }
          done: { type: end }
        """;

    private static void sendAll(int count, IntConsumer send) {
        Rig.race(IntStream.range(0, count)
                .<Runnable>mapToObj(i -> () -> send.accept(i))
                .toList());
    }

    private static List<String> keys(int count) {
        return IntStream.range(0, count).mapToObj(i -> "key-" + i).toList();
    }

    @OnEveryStore(except = {TestStore.POSTGRESQL, TestStore.MONGODB})
    void aWaitPassesExpiredEventsInAFewReads(TestStore store) {
        AtomicInteger scans = new AtomicInteger();
        try (Rig rig = new Rig(store)) {
            rig.configure(builder -> builder.store(WatchedStore.of(
                    rig.database,
                    (method, arguments) ->
                            scans.addAndGet(method.equals("scanDocuments") && arguments[0] == Shelf.INBOX ? 1 : 0))));
            rig.publish(GATHER.replace("key: = keys", "key: k, since: any"));
            for (int i = 0; i < 1_000; i++) {
                rig.sluice().events().send(Event.of("part").key("k").timeToLive(Duration.ZERO));
            }
            rig.advance("1s");
            rig.send(Event.of("part").key("k").data(Map.of("fresh", true)));
            scans.set(0);

            assertThat(rig.get(rig.start("gather")).variables()).containsEntry("fresh", true);
            assertThat(scans.get()).isLessThan(10);
        }
    }

    @OnEveryStore
    void manyKeptEventsAreTakenOverSeveralCommitsAndNothingPassesThem(TestStore store) {
        AtomicInteger mostDeleted = new AtomicInteger();
        try (Rig rig = new Rig(store)) {
            // A node that takes no work leaves each wait with the kept events that its first commit did not take.
            try (Sluice idle = Sluice.builder()
                    .store(WatchedStore.ofUnits(
                            rig.database,
                            unit -> mostDeleted.accumulateAndGet(
                                    (int) unit.rows().deletedDocuments().stream()
                                            .filter(key -> key.shelf() == Shelf.INBOX)
                                            .count(),
                                    Math::max)))
                    .clock(rig.clock)
                    .build()) {
                idle.flows().publish(FlowFile.of("""
                    key: notes
                    start: first
                    steps:
                      first: { type: external, next: listen }
                      listen: { type: external, next: done, catch: { noted: { event: note, interrupt: false, next: done } } }
                      done: { type: end }
                    """), InFlight.KEEP);
                for (String id : List.of("by-alarm", "by-event", "by-answer")) {
                    idle.instances().start(NewInstance.of("notes").id(id));
                    keys(210)
                            .forEach(note ->
                                    idle.events().sendTo(id, Event.of("note").id(note)));
                    idle.tasks()
                            .complete(
                                    idle.instances().get(id).waits().getFirst().taskId(), Map.of());
                    assertThat(idle.events().kept().instance(id).count()).isEqualTo(110);
                }
                idle.events().sendTo("by-event", Event.of("note").id("key-210"));
                idle.tasks()
                        .complete(
                                idle.instances()
                                        .get("by-answer")
                                        .waits()
                                        .getFirst()
                                        .taskId(),
                                Map.of());
            }
            rig.settle();

            Map.of("by-alarm", 210, "by-event", 211, "by-answer", 210)
                    .forEach((id, count) -> assertThat(rig.history(id, "event.received"))
                            .extracting(event -> event.data().get("id"))
                            .isEqualTo(keys(count)));
            assertThat(mostDeleted.get()).isEqualTo(100);
            assertThat(rig.waitingAt("by-alarm")).containsExactly("listen");
        }
    }

    @OnEveryStore(except = {TestStore.POSTGRESQL, TestStore.MONGODB})
    void theKeptEventsOfManyKeysAreGatheredInOneChange(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(GATHER.replace("key: = keys", "key: = keys, since: any, result: parts"));
            sendAll(
                    300,
                    i -> rig.sluice()
                            .events()
                            .send(Event.of("part").key("key-" + i).data(i)));

            String id = rig.start("gather", Map.of("keys", keys(300)));

            assertThat((Map<?, ?>) rig.get(id).variables().get("parts"))
                    .hasSize(300)
                    .matches(parts -> parts.get("key-7").equals(7));
            assertThat(rig.history(id, "variables.changed")).hasSize(1);
        }
    }

    @OnEveryStore
    void oneKeyOfManyWritesLittleAndTheWaitStillEndsInEveryWay(TestStore store) {
        AtomicLong written = new AtomicLong();
        try (Rig rig = new Rig(store)) {
            rig.configure(builder -> builder.store(WatchedStore.ofUnits(
                    rig.database, unit -> written.addAndGet(unit.instance() == null ? 0 : unit.bytes()))));
            rig.publish(GATHER);
            String wide = rig.start("gather", Map.of("keys", keys(1_000)));
            written.set(0);
            rig.send(Event.of("part").key("key-500"));
            assertThat(written.get()).isLessThan(2_000);

            rig.sluice().events().sendTo(wide, Event.of("part").key("key-0"));
            rig.publish(GATHER.replace("1h", "2h"), InFlight.MIGRATE);
            rig.settle();
            assertThat(rig.get(wide).waits().getFirst().events())
                    .extracting(Wait.AwaitedEvent::key)
                    .hasSize(998)
                    .contains("key-1", "key-999")
                    .doesNotContain("key-0", "key-500");
            rig.advance("2h");
            assertThat(rig.get(wide).state()).isEqualTo(Instance.State.COMPLETED);

            String all = rig.start("gather", Map.of("keys", keys(70)));
            sendAll(69, i -> rig.sluice().events().send(Event.of("part").key("key-" + i)));
            assertThat(rig.waitingAt(all)).containsExactly("wait");
            rig.send(Event.of("part").key("key-69"));
            assertThat(rig.history(all, "event.received")).hasSize(70);

            rig.publish(GATHER.replace("key: = keys", "key: = keys, match: any"));
            String any = rig.start("gather", Map.of("keys", keys(70)));
            rig.send(Event.of("part").key("key-33"));

            assertThat(rig.sluice().flows().metrics("gather").completed()).isEqualTo(3);
            assertThat(rig.node().store.findTasksOfInstances(List.of(wide, all, any)))
                    .isEmpty();
            assertThat(rig.node().store.scanDocuments(Shelf.VISIT_PARTS, "", null, 1))
                    .isEmpty();
        }
    }
}
