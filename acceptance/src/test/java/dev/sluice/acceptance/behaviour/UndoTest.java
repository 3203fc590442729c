package dev.sluice.acceptance.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.BusinessError;
import dev.sluice.Event;
import dev.sluice.FetchedTask;
import dev.sluice.HistoryEvent;
import dev.sluice.Instance;
import dev.sluice.Instances;
import dev.sluice.Wait;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.row.StoredRow;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class UndoTest {
    /** What each run of the handler {@code back} was told. */
    private final List<Map<?, ?>> undone = new CopyOnWriteArrayList<>();

    private Rig rig(TestStore store) {
        return new Rig(store).handler("do", task -> task.input(Object.class)).handler("back", task -> {
            Map<Object, Object> seen = new HashMap<Object, Object>(task.variable("undoing", Map.class));
            seen.put("step", task.step());
            seen.put("item", task.variable("item", Object.class));
            return undone.add(seen);
        });
    }

    private List<Object> undone(String field) {
        return undone.stream().<Object>map(seen -> seen.get(field)).toList();
    }

    private static String flow(String steps) {
        return "key: job\nstart: a\nsteps:\n  z: {type: end}\n" + steps.indent(2);
    }

    @OnEveryStore
    void visitsAreTakenBackLatestFirstAndEachOnce(TestStore store) {
        try (Rig rig = rig(store)) {
            rig.publish(flow("""
                    a: {type: task, handler: do, input: = n, inline: true, undo: un-a, next: count}
                    count: {type: set, set: {n: = n + 1}, next: more}
                    more: {type: choice, cases: [{when: = n < 3, next: a}], default: b}
                    b: {type: external, input: b, undo: un-b, next: back}
                    back: {type: undo, next: again}
                    again: {type: undo, next: z}
                    un-a: {type: task, handler: back}
                    un-b: {type: task, handler: back}
                    """));
            String id = rig.start("job", Map.of("n", 1));
            rig.complete(id, "b", Map.of("ok", true));

            assertThat(undone("input")).containsExactly("b", 2, 1);
            assertThat(undone("result")).containsExactly(Map.of("ok", true), 2, 1);
            assertThat(undone("inDoubt")).containsOnly(false);
            assertThat(rig.history(id, "step.undone"))
                    .extracting(HistoryEvent::step)
                    .containsExactly("b", "a", "a");
            assertThat(rig.get(id).state()).isEqualTo(Instance.State.COMPLETED);
            assertThat(rig.get(id).variables()).doesNotContainKey("undoing");
        }
    }

    @OnEveryStore
    void anUndoThatFailsOpensAnIncidentWhichNoCatchTakes(TestStore store) {
        AtomicBoolean isBroken = new AtomicBoolean(true);
        try (Rig rig = rig(store).handler("refuse", task -> {
            if (isBroken.get()) {
                throw new BusinessError("refused", "not today");
            }
            return null;
        })) {
            rig.publish("catch: {any: {error: '*', next: z}}\n" + flow("""
                    a: {type: task, handler: do, undo: un-a, next: b}
                    b: {type: task, handler: do, undo: un-b, next: back}
                    back: {type: undo, next: z}
                    un-a: {type: task, handler: back}
                    un-b: {type: task, handler: refuse}
                    """));
            String id = rig.start("job");
            assertThat(undone).isEmpty();
            assertThat(rig.get(id).waits()).extracting(Wait::undoing).containsOnlyOnce("b");

            isBroken.set(false);
            rig.sluice().incidents().retry(rig.openIncidents(id).getFirst().id());
            rig.settle();
            assertThat(undone("step")).containsExactly("un-a");
            assertThat(rig.get(id).state()).isEqualTo(Instance.State.COMPLETED);
        }
    }

    @OnEveryStore
    void theItemsOfALoopAreUndoneWithTheirOwnVariablesAndNothingIsLeft(TestStore store) {
        try (Rig rig = rig(store)) {
            rig.publish(flow("""
                    a:
                      type: scope
                      forEach: = for n in 1..70 return n
                      parallelism: 1
                      start: pack
                      next: later
                      steps:
                        pack: {type: set, undo: unpack, next: y}
                        unpack: {type: task, handler: back, inline: true}
                        y: {type: end}
                    later:
                      type: scope
                      forEach: = for n in 1..140 return n
                      start: note
                      next: back
                      steps:
                        note: {type: set, undo: forget, next: x}
                        forget: {type: task, handler: back}
                        x: {type: end}
                    back: {type: undo, of: a, next: large}
                    large: {type: task, handler: do, input: = text, undo: un-large, next: last}
                    un-large: {type: task, handler: back}
                    last: {type: undo, of: large, next: z}
                    """));
            String id = rig.start("job", Map.of("text", "x".repeat(5_000)));

            assertThat(undone("item").subList(0, 70))
                    .isEqualTo(IntStream.rangeClosed(1, 70).boxed().toList().reversed());
            assertThat(undone("result").subList(70, undone.size())).containsExactly("x".repeat(5_000));
            assertThat(rig.get(id).state()).isEqualTo(Instance.State.COMPLETED);
            assertThat(rig.node().store.scanDocuments(Shelf.DEEDS, "", null, 1)).isEmpty();
        }
    }

    @Test
    void insideAnItemItReachesOnlyThatItemsVisits() {
        try (Rig rig = rig(TestStore.MEMORY)) {
            rig.publish(flow("""
                    a:
                      type: scope
                      forEach: [1, 2, 3]
                      start: pack
                      next: z
                      catch: {dropped: {event: drop, key: = item, next: back}}
                      steps:
                        pack: {type: task, handler: do, undo: unpack, next: wait}
                        wait: {type: external, next: y}
                        unpack: {type: task, handler: back}
                        back: {type: undo, next: y}
                        y: {type: end}
                    """));
            String id = rig.start("job");
            rig.send(Event.of("drop").key("2"));
            assertThat(undone("item")).containsExactly(2);

            rig.sluice().instances().cancelAndUndo(id);
            rig.settle();
            assertThat(undone("item")).containsExactlyInAnyOrder(2, 1, 3);
        }
    }

    @Test
    void aScopesOwnUndoReplacesThoseInsideItAndMayRunThem() {
        String steps = """
                a:
                  type: scope
                  forEach: [1, 2]
                  parallelism: 1
                  output: = item * 10
                  start: pack
                  undo: whole
                  next: back
                  steps:
                    pack: {type: task, handler: do, undo: unpack, next: y}
                    unpack: {type: task, handler: back}
                    y: {type: end}
                back: {type: undo, next: again}
                again: {type: undo, of: a, next: z}
                whole: %s
                """;
        try (Rig rig = rig(TestStore.MEMORY)) {
            rig.publish(flow(steps.formatted("{type: task, handler: back}")));
            rig.start("job");
            assertThat(undone("result")).containsExactly(20, 10);

            undone.clear();
            rig.publish(flow(steps.formatted("""
                    {type: scope, start: tell, steps: {tell: {type: task, handler: back, next: inner}, \
                    inner: {type: undo, of: a, next: x}, x: {type: end}}}""")));
            rig.start("job");
            assertThat(undone("step")).containsExactly("tell", "unpack", "tell", "unpack");
            assertThat(undone("item")).containsExactly(2, 2, 1, 1);
        }
    }

    @OnEveryStore
    void togetherTheyRunSideBySideAndOnesThatAreCutOffKeepTheirKeys(TestStore store) {
        try (Rig rig = rig(store)) {
            rig.publish(flow("""
                    a: {type: task, handler: do, undo: un, next: b}
                    b: {type: task, handler: do, undo: un, next: back}
                    back: {type: undo, together: true, next: z, catch: {slow: {after: 10s, next: again}}}
                    again: {type: undo, together: true, next: z}
                    un: {type: external, topic: un}
                    """));
            String id = rig.start("job");
            List<FetchedTask> first = rig.fetch("un");
            assertThat(first).extracting(FetchedTask::idempotencyKey).hasSize(2).doesNotHaveDuplicates();
            rig.sluice()
                    .tasks()
                    .complete(first.getFirst().id(), first.getFirst().token(), Map.of());
            rig.advance("10s");

            List<FetchedTask> second = rig.fetch("un");
            assertThat(second)
                    .extracting(FetchedTask::idempotencyKey)
                    .containsExactly(first.getLast().idempotencyKey());
            rig.sluice()
                    .tasks()
                    .complete(second.getFirst().id(), second.getFirst().token(), Map.of());
            assertThat(rig.get(id).state()).isEqualTo(Instance.State.COMPLETED);
            assertThat(rig.history(id, "step.undone")).hasSize(2);
        }
    }

    @OnEveryStore
    void cancellingWithUndoTakesBackAllThatItAndItsChildrenHaveDone(TestStore store) {
        try (Rig rig = rig(store)) {
            rig.publish(flow("""
                    a: {type: task, handler: do, undo: un-child, next: wait}
                    wait: {type: external, next: z}
                    un-child: {type: task, handler: back}
                    """).replace("job", "child"));
            rig.publish("catch: {late: {after: 1h, next: z}}\n" + flow("""
                    a: {type: task, handler: do, undo: un-a, next: b}
                    b: {type: call, flow: child, next: z}
                    un-a: {type: external}
                    """));
            String id = rig.start("job");
            Instances instances = rig.sluice().instances();
            instances.pause(id);
            assertThat(instances.cancelAndUndo(id).state()).isEqualTo(Instance.State.ACTIVE);
            instances.cancelAndUndo(id);
            rig.advance("2h");

            assertThat(undone("step")).containsExactly("un-child");
            assertThat(instances.query().parent(id).list())
                    .extracting(Instance::state)
                    .containsExactly(Instance.State.CANCELLED);
            assertThat(rig.waitingAt(id)).containsExactly("(cancel)", "(cancel)", "un-a");
            rig.complete(id, "un-a", Map.of());
            assertThat(rig.get(id).state()).isEqualTo(Instance.State.CANCELLED);
            assertThat(rig.history(id, "instance.cancelled"))
                    .extracting(HistoryEvent::data)
                    .containsExactly(Map.of("undo", true));
        }
    }

    @OnEveryStore
    void aSecondUndoStepWaitsForWhatTheFirstIsTakingBack(TestStore store) {
        try (Rig rig = rig(store)) {
            rig.publish(flow("""
                    a: {type: task, handler: do, undo: un-a, next: b}
                    b: {type: task, handler: do, undo: un-b, next: both}
                    both: {type: fork, branches: [first, second]}
                    first: {type: undo, next: z, catch: {slow: {after: 1h, next: z}}}
                    second: {type: undo, next: failed}
                    failed: {type: end, error: abandoned}
                    un-a: {type: task, handler: back}
                    un-b: {type: external}
                    """));
            for (String delay : List.of("0s", "1h")) {
                undone.clear();
                String id = rig.start("job");
                rig.advance(delay);
                assertThat(undone).isEmpty();

                rig.complete(id, "un-b", Map.of());
                assertThat(undone("step")).containsExactly("un-a");
                assertThat(rig.get(id).error()).isEqualTo("abandoned");
            }
        }
    }

    @Test
    void aChildThatWasCutShortIsUndoneByItsCallAndNeverAlsoByItself() {
        try (Rig rig = rig(TestStore.MEMORY)) {
            rig.publish(flow("""
                    a: {type: task, handler: do, undo: un-child, next: wait}
                    wait: {type: external, next: declined}
                    declined: {type: choice, cases: [{when: true, next: no}], default: z}
                    no: {type: end, error: declined}
                    un-child: {type: task, handler: back}
                    """).replace("job", "child"));
            rig.publish(flow("""
                    a: {type: call, flow: child, undo: un-call, next: z, catch: {any: {error: '*', next: back}}}
                    back: {type: undo, next: z}
                    un-call: {type: task, handler: back}
                    """));
            Instances instances = rig.sluice().instances();
            UnaryOperator<String> childOf =
                    id -> instances.query().parent(id).list().getFirst().id();
            rig.complete(childOf.apply(rig.start("job")), "wait", Map.of());
            assertThat(undone).isEmpty();
            instances.cancel(childOf.apply(rig.start("job")));
            rig.settle();

            rig.publish(flow("""
                    a: {type: scope, start: b, undo: un-scope, next: z, steps: {b: {type: call, flow: child, next: y}, y: {type: end}}}
                    un-scope: {type: task, handler: back}
                    """));
            instances.cancelAndUndo(rig.start("job"));
            rig.settle();
            assertThat(undone("step")).containsExactly("un-call", "un-scope");
            assertThat(undone("inDoubt")).containsOnly(true);
        }
    }

    @Test
    void theLargeVariablesOfAnOuterScopeAreOnRecordOnce() {
        try (Rig rig = rig(TestStore.MEMORY)) {
            rig.publish(flow("""
                    a:
                      type: scope
                      with: {item: = text}
                      start: each
                      next: wait
                      steps:
                        each: {type: scope, forEach: [1, 2, 3], as: n, start: b, next: y, steps: {b: {type: set, undo: un, next: x}, un: {type: task, handler: back}, x: {type: end}}}
                        y: {type: end}
                    wait: {type: external, next: z}
                    """));
            String id = rig.start("job", Map.of("text", "x".repeat(50_000)));
            assertThat(StoredRow.bytesOf(rig.node().store.scanDocuments(Shelf.DEEDS, "", null, 100)))
                    .isLessThan(60_000);

            rig.sluice().instances().cancelAndUndo(id);
            rig.settle();
            assertThat(undone("item")).isEqualTo(Collections.nCopies(3, "x".repeat(50_000)));
        }
    }

    @Test
    void theUndoOfATableSeesWhatItGave() {
        try (Rig rig = rig(TestStore.MEMORY)) {
            rig.publish(flow("""
                    a: {type: decide, inputs: {n: 1}, rules: [{when: {n: 1}, then: {points: 3}}], result: got, undo: un, next: b}
                    b: {type: decide, inputs: {n: 1}, rules: [{when: {n: 1}, then: {points: 4}}], undo: un, next: back}
                    back: {type: undo, next: z}
                    un: {type: task, handler: back}
                    """));
            rig.start("job");

            assertThat(undone("result")).containsExactly(Map.of("points", 4), Map.of("points", 3));
        }
    }
}
