package dev.sluice.acceptance.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Sluice;
import dev.sluice.TaskContext;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

/** A handler's thread is interrupted for a cancellation only if it has asked for that. */
class InterruptionTest {
    private static final String FLOW = """
            key: report
            start: fork
            steps:
              fork: { type: fork, branches: [render, ask], join: first }
              render: { type: task, handler: render, %s next: first }
              ask: { type: external, next: first }
              first: { type: join, wait: any, next: done }
              done: { type: end }
            """;

    private final Semaphore running = new Semaphore(0);
    private final CountDownLatch released = new CountDownLatch(1);

    private Object render(TaskContext task) {
        if (Boolean.TRUE.equals(task.variable("asks", Boolean.class))) {
            task.interruptWhenCancelled();
        }
        running.release();
        try {
            released.await();
            return "released";
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return task.isCancelled() ? "interrupted" : "interrupted for nothing";
        }
    }

    @OnEveryStore
    void aCancellationOnAnotherNodeInterruptsOnlyTheHandlerThatAsked(TestStore store) {
        try (Rig rig = new Rig(store)) {
            Sluice runner = rig.addNode(builder -> builder.handler("render", this::render));
            Sluice other = rig.otherNode();
            rig.publish(FLOW.formatted("result: outcome,"));
            String silent = start(runner, false);
            String asking = start(runner, true);

            other.instances().cancel(silent);
            other.instances().cancel(asking);

            assertThat(lateResult(rig, asking)).isEqualTo("interrupted");
            released.countDown();
            assertThat(lateResult(rig, silent)).isEqualTo("released");
        }
    }

    @Test
    void soDoesTheEndOfItsStepButNoOtherChangeToItsInstance() {
        try (Rig rig = new Rig(TestStore.MEMORY).handler("render", this::render)) {
            rig.publish(FLOW.formatted("result: outcome, timeLimit: 1h,"));
            String untouched = start(rig.sluice(), true);
            String overtaken = start(rig.sluice(), true);

            rig.sluice().instances().changeVariables(untouched, Map.of("note", 1), List.of());
            rig.sluice()
                    .tasks()
                    .complete(
                            rig.sluice()
                                    .tasks()
                                    .query()
                                    .instance(overtaken)
                                    .list()
                                    .getFirst()
                                    .id(),
                            Map.of());

            assertThat(lateResult(rig, overtaken)).isEqualTo("interrupted");
            released.countDown();
            rig.settle();
            assertThat(rig.get(untouched).variables()).containsEntry("outcome", "released");
        }
    }

    private String start(Sluice node, boolean asks) {
        String id = node.instances().start("report", Map.of("asks", asks)).id();
        running.acquireUninterruptibly();
        return id;
    }

    private static Object lateResult(Rig rig, String id) {
        Rig.await("the late outcome", () -> !rig.history(id, "attempt.late").isEmpty());
        return rig.history(id, "attempt.late").getFirst().data().get("result");
    }
}
