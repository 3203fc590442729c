package dev.sluice.acceptance.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.BusinessError;
import dev.sluice.FlowMetrics;
import dev.sluice.Instance;
import dev.sluice.Sluice;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Code;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import dev.sluice.internal.api.Internals;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

class JoinTest {
    @OnEveryStore
    void aBranchThatLeavesThroughACatchNoLongerHoldsUpTheJoin(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish("""
                    key: checks
                    start: split
                    steps:
                      split: { type: fork, branches: [good, bad], join: both }
                      good: { type: external, next: both, catch: { no: { error: "*", next: left } } }
                      bad: { type: external, next: both, catch: { no: { error: declined, next: left } } }
                      left: { type: end }
                      both: { type: join, next: done }
                      done: { type: end }
                    """);
            BiConsumer<String, String> decline = (id, step) -> {
                rig.sluice()
                        .tasks()
                        .fail(
                                rig.sluice()
                                        .tasks()
                                        .query()
                                        .instance(id)
                                        .atStep(step)
                                        .list()
                                        .getFirst()
                                        .id(),
                                null,
                                new BusinessError("declined"));
                rig.settle();
            };
            String errorFirst = rig.start("checks");
            String errorLast = rig.start("checks");
            String noneArrives = rig.start("checks");

            decline.accept(errorFirst, "bad");
            rig.complete(errorFirst, "good", Map.of());
            rig.complete(errorLast, "good", Map.of());
            assertThat(rig.waitingAt(errorLast)).containsExactly("bad", "both");
            decline.accept(errorLast, "bad");
            decline.accept(noneArrives, "bad");
            decline.accept(noneArrives, "good");

            assertThat(rig.path(errorFirst)).containsExactly("split", "left", "good", "both", "done");
            assertThat(rig.path(errorLast)).containsExactly("split", "good", "left", "both", "done");
            assertThat(rig.path(noneArrives)).containsExactly("split", "left", "left");
            assertThat(rig.sluice().flows().metrics("checks").completed()).isEqualTo(3);
        }
    }

    @OnEveryStore
    void theFirstBranchWinsAndTheLosersLeaveNothing(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish("key: child\nstart: ask\nsteps: { ask: { type: external, next: done }, done: { type: end } }");
            rig.publish("""
                    key: race
                    start: split
                    steps:
                      split: { type: fork, branches: [quote, quote, quote, inner], join: first }
                      quote: { type: external, topic: quote, next: first, catch: { late: { after: 1h, next: first } } }
                      inner: { type: fork, branches: [sleep, delegate], join: inner-done }
                      sleep: { type: timer, after: 2h, next: inner-done }
                      delegate: { type: call, flow: child, next: inner-done }
                      inner-done: { type: join, next: first }
                      first: { type: join, wait: any, next: after }
                      after: { type: external, topic: after, next: done }
                      done: { type: end }
                    """);
            Sluice other = rig.otherNode();
            for (int round = 0; round < 5; round++) {
                String id = rig.start("race");
                List<Code> refusals = new CopyOnWriteArrayList<>();

                Rig.race(rig.fetch("quote").stream()
                        .<Runnable>map(task -> () -> {
                            try {
                                (task.id().hashCode() % 2 == 0 ? other : rig.sluice())
                                        .tasks()
                                        .complete(task.id(), task.token(), Map.of(task.id(), true));
                            } catch (SluiceException e) {
                                refusals.add(e.code());
                            }
                        })
                        .toList());
                rig.advance("3h");

                assertThat(refusals).containsExactly(Code.NOT_FOUND, Code.NOT_FOUND);
                assertThat(rig.get(id).variables()).hasSize(1);
                assertThat(rig.path(id)).containsExactly("split", "inner", "quote", "first");
                assertThat(Internals.of(other).node().store.findTasksOfInstances(List.of(id)))
                        .hasSize(1);
                assertThat(rig.sluice().flows().metrics("child"))
                        .extracting(FlowMetrics::active, FlowMetrics::cancelled)
                        .containsExactly(0L, round + 1L);
            }
        }
    }

    @OnEveryStore
    void branchesLoseNoUpdateAndAJoinInALoopContinuesOncePerVisit(TestStore store) {
        try (Rig rig = new Rig(store).handler("mark", task -> {
            task.set(task.idempotencyKey(), true);
            return null;
        })) {
            rig.otherNode();
            rig.publish("""
                    key: count
                    start: split
                    steps:
                      split: { type: fork, branches: [work, work, work, work, work], join: all }
                      work: { type: task, handler: mark, next: add }
                      add: { type: set, set: { n: = n + 1 }, next: all }
                      all: { type: join, next: again }
                      again: { type: choice, cases: [{ when: = n < 20, next: split }], default: done }
                      done: { type: end }
                    """);

            String id = rig.start("count", Map.of("n", 0));

            assertThat(rig.get(id).variables()).containsEntry("n", 20).hasSize(21);
            assertThat(rig.path(id)).filteredOn("all"::equals).hasSize(4);
        }
    }

    @OnEveryStore
    void twoLastPathsThatEndTogetherCompleteTheInstance(TestStore store) {
        try (Rig rig = new Rig(store)) {
            Sluice other = rig.otherNode();
            rig.publish("""
                    key: side
                    start: main
                    steps:
                      main: { type: external, next: done, catch: { also: { after: 1m, interrupt: false, next: side } } }
                      side: { type: external, next: done }
                      done: { type: end }
                    """);
            IntStream.range(0, 30).forEach(i -> other.instances().start("side", Map.of()));
            rig.advance("1m");

            Rig.race(other.tasks().query().list().stream()
                    .<Runnable>map(task -> () -> (task.step().equals("main") ? other : rig.sluice())
                            .tasks()
                            .complete(task.id(), Map.of()))
                    .toList());

            assertThat(other.instances().query().state(Instance.State.COMPLETED).count())
                    .isEqualTo(30);
        }
    }

    @OnEveryStore
    void anEndCanTerminateOrFailTheWholeInstance(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish("""
                    key: ends
                    start: split
                    steps:
                      split: { type: fork, branches: [slow, ask], join: both }
                      slow: { type: timer, after: 1d, next: both }
                      ask: { type: external, next: how }
                      how: { type: choice, cases: [{ when: = ok, next: enough }], default: refused }
                      enough: { type: end, terminate: true }
                      refused: { type: end, error: refused }
                      both: { type: join, next: enough }
                    """);
            String terminated = rig.start("ends");
            String failed = rig.start("ends");

            rig.complete(terminated, "ask", Map.of("ok", true));
            rig.complete(failed, "ask", Map.of("ok", false));

            assertThat(rig.get(terminated))
                    .extracting(Instance::state, Instance::error)
                    .containsExactly(Instance.State.COMPLETED, null);
            assertThat(rig.get(failed))
                    .extracting(Instance::state, Instance::error)
                    .containsExactly(Instance.State.FAILED, "refused");
            assertThat(Internals.of(rig.sluice()).node().store.findTasksOfInstances(List.of(terminated, failed)))
                    .isEmpty();
        }
    }
}
