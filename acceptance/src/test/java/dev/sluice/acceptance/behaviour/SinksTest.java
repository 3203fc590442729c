package dev.sluice.acceptance.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Connectors;
import dev.sluice.Flow;
import dev.sluice.HistoryEvent;
import dev.sluice.HistoryLevel;
import dev.sluice.Instance;
import dev.sluice.NewInstance;
import dev.sluice.OutgoingEvent;
import dev.sluice.Sluice;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import dev.sluice.internal.api.Internals;
import dev.sluice.internal.store.row.Shelf;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;

class SinksTest {
    private static final String ORDER = """
            key: order
            start: ask
            steps:
              ask: { type: external, next: tell }
              tell: { type: emit, event: order.approved, data: { total: 2.50 }, next: done }
              done: { type: end }
            """;

    private final List<OutgoingEvent> received = new CopyOnWriteArrayList<>();

    private static Rig quickRig(TestStore store) {
        return new Rig(store).configure(builder -> builder.pollInterval(Duration.ofMillis(20)));
    }

    private static void awaitDrained(Rig rig, String sink) {
        Rig.await(
                "the sink " + sink,
                () -> rig.sluice().connectors().sinks().get(sink).pending() == 0);
    }

    private List<OutgoingEvent> receivedOf(String instanceId) {
        return received.stream()
                .filter(event -> Objects.equals(event.instanceId(), instanceId))
                .toList();
    }

    @OnEveryStore
    void nodesShareASinkThatGetsEachInstancesEventsInOrder(TestStore store) {
        try (Rig rig = quickRig(store).configure(builder -> builder.sink("audit", received::addAll))) {
            List<Sluice> nodes = List.of(rig.sluice(), rig.otherNode());
            rig.publish(ORDER);
            List<String> ids = new CopyOnWriteArrayList<>();
            Rig.race(IntStream.range(0, 60)
                    .<Runnable>mapToObj(i -> () -> {
                        Instance started = nodes.get(i % 2).instances().start("order", Map.of());
                        nodes.get((i + 1) % 2)
                                .tasks()
                                .complete(started.waits().getFirst().taskId(), Map.of());
                        ids.add(started.id());
                    })
                    .toList());
            rig.sluice().flows().stop("order");
            awaitDrained(rig, "audit");

            for (String id : ids) {
                assertThat(receivedOf(id))
                        .extracting(OutgoingEvent::type)
                        .containsExactly(
                                "instance.started",
                                "step.finished",
                                "order.approved",
                                "step.finished",
                                "step.finished",
                                "instance.finished");
                assertThat(receivedOf(id).get(2).data()).isEqualTo(Map.of("total", new BigDecimal("2.50")));
                assertThat(receivedOf(id).getLast().id())
                        .isEqualTo(
                                rig.sluice().instances().history(id).getLast().id());
            }
            assertThat(receivedOf(null))
                    .extracting(OutgoingEvent::type)
                    .containsExactly("flow.published", "flow.stopped");
        }
    }

    @OnEveryStore
    void aDeadSinkHoldsUpNothingAndLosesNothingToCleanup(TestStore store) {
        AtomicBoolean dead = new AtomicBoolean(true);
        List<OutgoingEvent> healthy = new CopyOnWriteArrayList<>();
        try (Rig rig = quickRig(store)
                .configure(builder -> builder.keepHistory(Duration.ofDays(1))
                        .historyLevel(HistoryLevel.OUTCOME)
                        .sink("healthy", healthy::addAll, "instance.finished")
                        .sink(
                                "dead",
                                events -> {
                                    if (dead.get()) {
                                        throw new IOException("no route");
                                    }
                                    received.addAll(events);
                                },
                                "instance.*",
                                "step.finished"))) {
            rig.publish(ORDER);
            String old = rig.start(NewInstance.of("order").id("old"));
            rig.complete(old, "ask", Map.of());
            String recent = rig.start("order");
            assertThat(rig.sluice().instances().history(old))
                    .extracting(HistoryEvent::type)
                    .containsExactly("instance.started", "instance.finished");
            rig.advance("25h");
            rig.complete(recent, "ask", Map.of());

            Rig.await("the cleanup", () -> rig.sluice().instances().query().count() == 1);
            awaitDrained(rig, "healthy");
            Rig.await(
                    "the failure",
                    () -> rig.sluice().connectors().sinks().get("dead").failure() != null);
            assertThat(healthy).hasSize(2);
            assertThat(rig.sluice().connectors().sinks().get("dead"))
                    .isEqualTo(new Connectors.SinkStatus(10, Duration.ofHours(25), "no route"));

            dead.set(false);
            rig.restart();
            awaitDrained(rig, "dead");
            assertThat(receivedOf(old)).hasSize(5);
            assertThat(rig.sluice()
                            .instances()
                            .start(NewInstance.of("order").id("old"))
                            .created())
                    .isTrue();
        }
    }

    @OnEveryStore
    void aNodeWithoutTheSinkKeepsEventsForItUntilItIsRemoved(TestStore store) {
        try (Rig rig = quickRig(store)) {
            rig.publish(ORDER);
            if (!rig.database.allowsSeveralNodes()) {
                rig.restart();
            }
            rig.close(rig.addNode(builder -> builder.sink("audit", received::addAll)));

            rig.start("order");
            assertThat(rig.sluice().connectors().sinks().get("audit").pending()).isEqualTo(1);
            assertThat(rig.sluice().flows().list()).extracting(Flow::key).containsExactly("order");

            rig.sluice().connectors().removeSink("audit");
            rig.start("order");
            assertThat(rig.sluice().connectors().sinks()).isEmpty();
            assertThat(Internals.of(rig.sluice()).node().store.scanDocuments(Shelf.DELIVERIES, "", null, 1))
                    .isEmpty();
        }
    }
}
