package dev.sluice.acceptance.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.FetchedTask;
import dev.sluice.InFlight;
import dev.sluice.Instances;
import dev.sluice.SluiceException;
import dev.sluice.ThrottleLimit;
import dev.sluice.VariableChange;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import dev.sluice.internal.store.task.QueueHead;
import dev.sluice.internal.store.task.TaskTable;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

class PriorityTest {
    private static final String RANKED = "\npriority: = rank";
    private static final String JOB = "type: external, topic: jobs";

    /** The instances' ranks, as their handlers began. */
    private final List<Integer> began = new CopyOnWriteArrayList<>();

    private Rig rig(TestStore store) {
        return new Rig(store).handler("note", task -> began.add(task.variable("rank", Integer.class)));
    }

    private static List<Object> ranksOf(List<FetchedTask> tasks) {
        return tasks.stream().map(task -> task.variables().get("rank")).toList();
    }

    private static void startInTurn(Rig rig, String flow, int... ranks) {
        for (int rank : ranks) {
            rig.start(flow, Map.of("rank", rank));
            rig.clock.advance(Duration.ofMillis(1));
        }
    }

    @OnEveryStore
    void anUrgentInstanceOvertakesABacklogAtEachOfItsSteps(TestStore store) {
        Semaphore turns = new Semaphore(0);
        try (Rig rig = new Rig(store)
                .configure(builder -> builder.concurrency(1))
                .handler("note", task -> {
                    began.add(task.variable("rank", Integer.class));
                    turns.acquire();
                    return null;
                })) {
            rig.publish("""
                    key: f
                    priority: = rank
                    start: a
                    steps:
                      a: { type: task, handler: note, next: b }
                      b: { type: task, handler: note, next: z }
                      z: { type: end }
                    """);
            Instances instances = rig.sluice().instances();
            Rig.race(Collections.<Runnable>nCopies(30, () -> instances.start("f", Map.of("rank", 0))));
            Rig.await("the first", () -> began.size() == 1);
            instances.start("f", Map.of("rank", -1));
            instances.start("f", Map.of("rank", 10));
            rig.node().poll();

            turns.release(1_000);
            rig.settle();

            assertThat(began).hasSize(64).startsWith(0, 10, 10, 0).endsWith(0, -1, -1);
        }
    }

    @OnEveryStore
    void aWorkerGetsTheHighestFirstAndThenTheOldest(TestStore store) {
        try (Rig rig = rig(store)) {
            rig.publish(ThrottleTest.flow("f", JOB) + RANKED);
            startInTurn(rig, "f", 0, -3, 7, 1000, 7);

            List<FetchedTask> tasks = rig.fetch("jobs");

            assertThat(ranksOf(tasks)).containsExactly(1000, 7, 7, 0, -3);
            assertThat(rig.get(tasks.get(1).instanceId()).startedAt())
                    .isBefore(rig.get(tasks.get(2).instanceId()).startedAt());
        }
    }

    @OnEveryStore
    void aThrottleServesTheHighestFirstAndTheFlowsInTurn(TestStore store) {
        try (Rig rig = rig(store)) {
            rig.sluice().throttles().set("api", ThrottleLimit.ofConcurrent(0));
            rig.publish(ThrottleTest.flow("f", "type: task, handler: note, throttle: api") + RANKED);
            rig.publish(ThrottleTest.flow("other", "type: task, handler: note, throttle: api"));
            startInTurn(rig, "f", 1, 3, 2);
            startInTurn(rig, "other", 0, 0);

            rig.sluice().throttles().set("api", ThrottleLimit.ofConcurrent(1));
            rig.settle();

            assertThat(began).containsExactly(3, 0, 2, 0, 1);
        }
    }

    @OnEveryStore(except = {TestStore.SQLITE, TestStore.POSTGRESQL, TestStore.MONGODB})
    void itMakesNothingDueEarlyOrLate(TestStore store) {
        try (Rig rig = rig(store)) {
            rig.publish(ThrottleTest.flow("timer", "type: timer, after: 1h") + RANKED);
            rig.publish(ThrottleTest.flow("retry", JOB + ", retry: { delay: 1h }") + RANKED);
            for (int rank : List.of(-1000, 1000)) {
                rig.start("timer", Map.of("rank", rank));
                rig.start("retry", Map.of("rank", rank));
            }
            rig.fetch("jobs").forEach(task -> rig.sluice().tasks().fail(task.id(), task.token(), "Not now"));
            rig.start("retry", Map.of("rank", 0));

            rig.advance("59m59s999ms");
            assertThat(rig.sluice().flows().metrics("timer").completed()).isZero();
            assertThat(ranksOf(rig.fetch("jobs"))).containsExactly(0);
            rig.advance("1ms");
            assertThat(rig.sluice().flows().metrics("timer").completed()).isEqualTo(2);
            assertThat(ranksOf(rig.fetch("jobs"))).containsExactly(1000, -1000);
        }
    }

    @OnEveryStore(except = {TestStore.SQLITE, TestStore.POSTGRESQL, TestStore.MONGODB})
    void childrenInheritItUnlessTheyHaveTheirOwn(TestStore store) {
        try (Rig rig = rig(store)) {
            rig.publish(ThrottleTest.flow("grandchild", JOB) + "\npriority: = if rank = 2 then 9 else null");
            rig.publish(ThrottleTest.flow("child", "type: call, flow: grandchild, input: { rank: = rank }"));
            rig.publish(ThrottleTest.flow("parent", "type: call, flow: child, input: { rank: = rank }") + RANKED);
            startInTurn(rig, "parent", 0, 1, 2, 3);

            assertThat(ranksOf(rig.fetch("jobs"))).containsExactly(2, 3, 1, 0);
        }
    }

    @OnEveryStore(except = {TestStore.SQLITE, TestStore.POSTGRESQL, TestStore.MONGODB})
    void aMigrationOrARepairRanksThoseThatWaitAnew(TestStore store) {
        try (Rig rig = rig(store)) {
            rig.publish(ThrottleTest.flow("f", JOB));
            startInTurn(rig, "f", 1, 2, 3);
            String last = rig.start("f", Map.of("rank", 0));

            rig.publish(ThrottleTest.flow("f", JOB) + RANKED, InFlight.MIGRATE);
            rig.settle();
            rig.sluice()
                    .instances()
                    .changeVariables(
                            last,
                            VariableChange.of(Map.of("rank", 9), List.of()).recomputeWaits());

            assertThat(ranksOf(rig.fetch("jobs"))).containsExactly(9, 3, 2, 1);
        }
    }

    @OnEveryStore(except = {TestStore.SQLITE, TestStore.POSTGRESQL, TestStore.MONGODB})
    void timersAndCatchesAreRankedAnewToo(TestStore store) {
        try (Rig rig = rig(store)) {
            String flow = ThrottleTest.flow("f", "type: timer, after: 1h");
            String withCatch = ThrottleTest.flow("g", "type: external, catch: { late: { after: 1h, next: z } }");
            rig.publish(flow + RANKED);
            rig.publish(withCatch);
            String timer = rig.start("f", Map.of("rank", 1));
            rig.start("g", Map.of("rank", 2));

            rig.sluice()
                    .instances()
                    .changeVariables(
                            timer,
                            VariableChange.of(Map.of("rank", 9), List.of()).recomputeWaits());
            rig.publish(withCatch + RANKED, InFlight.MIGRATE);
            rig.settle();

            assertThat(rig.node().store.findQueueHeads(TaskTable.EXECUTABLE))
                    .extracting(QueueHead::queue)
                    .containsExactlyInAnyOrder("f/ENGINE^9/", "g/ENGINE^2/");
            rig.advance("1h");
            assertThat(rig.sluice().instances().query().live(true).count()).isZero();
        }
    }

    @Test
    void oneThatIsNoWholeNumberInRangeIsRefusedOrOpensAnIncident() {
        try (Rig rig = rig(TestStore.MEMORY)) {
            for (String literal : List.of("high", "1.5", "1001")) {
                Rig.assertRefused(
                        SluiceException.Code.INVALID_FLOW,
                        "priority",
                        () -> rig.publish(ThrottleTest.flow("f", JOB) + "\npriority: " + literal));
            }
            rig.publish(ThrottleTest.flow("f", JOB) + RANKED);

            for (Object rank : List.of("high", 1.5, -1001)) {
                assertThat(rig.openIncidents(rig.start("f", Map.of("rank", rank)))
                                .getFirst()
                                .message())
                        .contains("Expected a priority, which is a whole number from -1000 to 1000");
            }
            assertThat(rig.openIncidents(rig.start("f"))).isEmpty();
        }
    }
}
