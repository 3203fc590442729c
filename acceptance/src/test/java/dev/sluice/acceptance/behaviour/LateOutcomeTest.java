package dev.sluice.acceptance.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.HistoryEvent;
import dev.sluice.OutgoingEvent;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/** A handler whose step goes on without it is told so, and what it did is on record. */
class LateOutcomeTest {
    private static final String CHARGE = """
            key: order
            start: fork
            steps:
              fork: { type: fork, branches: [charge, ask], join: first }
              charge: { type: task, handler: charge, result: receipt, next: first }
              ask: { type: external, next: first }
              first: { type: join, wait: any, next: after }
              after: { type: external, next: done }
              done: { type: end }
            """;

    private final CompletableFuture<Boolean> cancelledAtFirst = new CompletableFuture<>();
    private final CompletableFuture<Void> released = new CompletableFuture<>();
    private final List<OutgoingEvent> received = new CopyOnWriteArrayList<>();

    private Rig rig(TestStore store) {
        return new Rig(store)
                .configure(builder -> builder.sink("audit", received::addAll, "attempt.late", "instance.finished"))
                .handler("charge", task -> {
                    cancelledAtFirst.complete(task.isCancelled());
                    released.join();
                    return Map.of("told", task.isCancelled());
                });
    }

    private String startCharging(Rig rig, String flow) {
        rig.publish(flow);
        String id = rig.sluice().instances().start("order", Map.of()).id();
        assertThat(cancelledAtFirst.join()).isFalse();
        return id;
    }

    private void assertRecordedLate(Rig rig, String id) {
        released.complete(null);
        Rig.await(
                "the record",
                () -> received.stream().anyMatch(event -> event.type().equals("attempt.late")));
        HistoryEvent late = rig.sluice().instances().history(id).getLast();
        assertThat(late.step()).isEqualTo("charge");
        assertThat(late.data())
                .containsEntry("outcome", "succeeded")
                .containsEntry("result", Map.of("told", true))
                .containsKey("idempotencyKey");
        assertThat(received.getLast().id()).isEqualTo(late.id());
        assertThat(rig.get(id).variables()).doesNotContainKey("receipt");
    }

    @OnEveryStore
    void afterItsInstanceHasEnded(TestStore store) {
        try (Rig rig = rig(store)) {
            String id = startCharging(rig, CHARGE);
            rig.sluice().instances().cancel(id);

            assertRecordedLate(rig, id);
            assertThat(received).extracting(OutgoingEvent::type).containsExactly("instance.finished", "attempt.late");
            rig.sluice().instances().delete(id);
            assertThat(rig.node().store.findOutbox(id, 0, 1)).isEmpty();
        }
    }

    @OnEveryStore(except = {TestStore.POSTGRESQL, TestStore.MONGODB})
    void afterAnotherBranchHasWon(TestStore store) {
        try (Rig rig = rig(store)) {
            String id = startCharging(rig, CHARGE);
            rig.sluice()
                    .tasks()
                    .complete(rig.sluice().tasks().query().list().getFirst().id(), Map.of());

            assertRecordedLate(rig, id);
        }
    }

    @OnEveryStore(except = {TestStore.POSTGRESQL, TestStore.MONGODB})
    void withoutAResultThatTheStepDidNotAskFor(TestStore store) {
        try (Rig rig = rig(store)) {
            String id = startCharging(rig, CHARGE.replace("result: receipt, ", ""));
            rig.sluice().instances().cancel(id);
            released.complete(null);

            Rig.await("the record", () -> !rig.history(id, "attempt.late").isEmpty());
            assertThat(rig.history(id, "attempt.late").getFirst().data()).doesNotContainKey("result");
        }
    }

    @OnEveryStore(except = {TestStore.POSTGRESQL, TestStore.MONGODB})
    void afterItsTimeLimit(TestStore store) {
        try (Rig rig = rig(store)) {
            String id = startCharging(rig, CHARGE.replace("result: receipt", "result: receipt, timeLimit: 5s"));
            rig.advance("5s");

            assertRecordedLate(rig, id);
        }
    }

    @OnEveryStore(except = {TestStore.POSTGRESQL, TestStore.MONGODB})
    void whenItRunsInline(TestStore store) {
        try (Rig rig = rig(store)) {
            rig.publish("""
                    key: order
                    start: wait
                    steps:
                      wait: { type: timer, after: 1s, next: charge }
                      charge: { type: task, handler: charge, inline: true, result: receipt, next: done }
                      done: { type: end }
                    """);
            String id = rig.start("order");
            rig.clock.advance(Duration.ofSeconds(1));
            rig.node().poll();
            assertThat(cancelledAtFirst.join()).isFalse();
            rig.sluice().instances().cancel(id);

            assertRecordedLate(rig, id);
        }
    }
}
