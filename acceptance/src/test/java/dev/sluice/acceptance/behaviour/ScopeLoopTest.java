package dev.sluice.acceptance.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.BusinessError;
import dev.sluice.Event;
import dev.sluice.FetchedTask;
import dev.sluice.HistoryEvent;
import dev.sluice.Incident;
import dev.sluice.Instance;
import dev.sluice.Wait;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import dev.sluice.acceptance.WatchedStore;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.row.StoredRow;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ScopeLoopTest {
    private static String flow(String loop, String inside) {
        return """
                key: job
                start: each
                steps:
                  each:
                    type: scope
                    forEach: = list
                    result: all
                    start: a
                    next: done
                    %s
                    steps:
                      z: {type: end}
                %s
                  done: {type: end}
                """.formatted(String.join("\n    ", loop.split("; ")), inside.indent(6));
    }

    private static void complete(Rig rig, FetchedTask task) {
        rig.sluice().tasks().complete(task.id(), task.token(), Map.of("of", task.input()));
        rig.settle();
    }

    private static Map<Object, FetchedTask> fetch(Rig rig) {
        return rig.fetch("t").stream().collect(Collectors.toMap(FetchedTask::input, task -> task));
    }

    @OnEveryStore
    void eachItemHasItsOwnVariablesAndTheResultIsInItemOrder(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(flow("parallelism: 2; with: {place: = itemIndex + 1}; output: '= [place, got.of]'", """
                    a: {type: external, topic: t, input: = item, result: got, next: count}
                    count: {type: set, set: {sum: = sum + place}, next: z}
                    """));
            String id = rig.start("job", Map.of("list", List.of("x", "y", "z"), "sum", 0));
            Map<Object, FetchedTask> first = fetch(rig);
            assertThat(first.keySet()).containsExactlyInAnyOrder("x", "y");
            assertThat(first.get("x").idempotencyKey())
                    .isNotEqualTo(first.get("y").idempotencyKey());
            assertThat(rig.get(id).waits()).extracting(Wait::item).containsOnlyOnce(0, 1);

            complete(rig, first.get("y"));
            assertThat(rig.get(id).waits()).extracting(Wait::progress).containsOnlyOnce(new Wait.Progress(3, 1));
            complete(rig, fetch(rig).get("z"));
            complete(rig, first.get("x"));

            assertThat(rig.get(id).variables())
                    .containsOnlyKeys("list", "sum", "all")
                    .containsEntry("sum", 6)
                    .containsEntry("all", List.of(List.of(1, "x"), List.of(2, "y"), List.of(3, "z")));
            assertThat(rig.get(rig.start("job", Map.of("list", List.of()))).variables())
                    .containsEntry("all", List.of());
        }
    }

    @OnEveryStore
    void aLongListRunsInCommitsOfBoundedSizeAndLeavesNothing(TestStore store) {
        try (Rig rig =
                new Rig(store).handler("square", task -> task.input(Integer.class) * task.input(Integer.class))) {
            List<Integer> list = IntStream.range(0, 700).boxed().toList();
            rig.publish(flow("parallelism: 250; output: = n", """
                    a: {type: choice, cases: [{when: '= modulo(item, 20) = 0', next: stored}], default: inline}
                    stored: {type: task, handler: square, input: = item, result: n, next: z}
                    inline: {type: decide, inputs: {i: = item}, rules: [{then: {n: = i * i}}], hit: sum, result: n, next: z}
                    """));
            String id = rig.start("job", Map.of("list", list));

            assertThat(rig.get(id).variables().get("all"))
                    .isEqualTo(list.stream().map(n -> n * n).toList());
            assertThat(rig.node().store.scanDocuments(Shelf.CALLS, "", null, 1)).isEmpty();
        }
    }

    @Test
    void untilEndsTheOtherItemsAndStartsNoMore() {
        try (Rig rig = new Rig(TestStore.MEMORY)) {
            rig.publish(flow(
                    "parallelism: 2; until: = got.of = 2; output: = item",
                    "a: {type: external, topic: t, input: = item, result: got, next: z}"));
            String id = rig.start("job", Map.of("list", List.of(1, 2, 3)));
            complete(rig, fetch(rig).get(2));

            assertThat(rig.get(id).state()).isEqualTo(Instance.State.COMPLETED);
            assertThat(rig.get(id).variables().get("all")).isEqualTo(List.of(2));
            assertThat(rig.history(id, "step.interrupted"))
                    .extracting(HistoryEvent::step)
                    .containsExactly("a");
        }
    }

    @Test
    void aCatchInsideIsEachItemsAndOneThatLeadsOutIsTheLoops() {
        try (Rig rig = new Rig(TestStore.MEMORY)) {
            rig.publish(flow(
                    "catch: {one: {event: drop, key: = item, result: why, next: z}, all: {after: 1h, next: done}}",
                    "a: {type: external, next: z}"));
            String id = rig.start("job", Map.of("list", List.of("x", "y")));
            assertThat(rig.timers(id)).hasSize(1);

            rig.send(Event.of("drop").key("y"));
            assertThat(rig.get(id).waits())
                    .extracting(Wait::item)
                    .containsOnlyOnce(0)
                    .doesNotContain(1);
            rig.advance("1h");
            assertThat(rig.get(id).state()).isEqualTo(Instance.State.COMPLETED);
            assertThat(rig.get(id).variables()).containsOnlyKeys("list");
        }
    }

    @OnEveryStore
    void withCollectEveryItemOfAScopeOrACallRuns(TestStore store) {
        try (Rig rig = new Rig(store)) {
            String steps =
                    "a: {type: choice, cases: [{when: = item = 2, next: bad}], default: z}, bad: {type: end, error: odd}";
            List<Object> expected = List.of(1, Map.of("error", "odd"), 3);
            rig.publish(flow("onError: collect; output: = item", steps.replace("}, bad", "}\nbad")));
            assertThat(rig.get(rig.start("job", Map.of("list", List.of(1, 2, 3))))
                            .variables()
                            .get("all"))
                    .isEqualTo(expected);

            rig.publish("{key: child, start: a, steps: {z: {type: end}, %s}}".formatted(steps));
            rig.publish("""
                    key: job
                    start: a
                    steps:
                      a: {type: call, flow: child, forEach: [1, 2, 3], onError: collect, output: = item, result: all, next: z}
                      z: {type: end}
                    """);
            assertThat(rig.get(rig.start("job")).variables().get("all")).isEqualTo(expected);
        }
    }

    @Test
    void anItemThatCannotStartOrEndOpensAnIncidentAndLosesNothing() {
        try (Rig rig = new Rig(TestStore.MEMORY)) {
            rig.publish(
                    flow("parallelism: 1; with: {n: = item * rate}; output: = n + extra", "a: {type: set, next: z}"));
            String id = rig.start("job", Map.of("list", List.of(1, 2)));
            for (Map<String, Integer> repair : List.of(Map.of("rate", 10), Map.of("extra", 1))) {
                Incident incident = rig.openIncidents(id).getFirst();
                assertThat(incident.step()).isEqualTo("each");
                rig.sluice().instances().changeVariables(id, repair, List.of());
                rig.sluice().incidents().retry(incident.id());
                rig.settle();
            }
            assertThat(rig.get(id).variables().get("all")).isEqualTo(List.of(11, 21));
        }
    }

    @OnEveryStore
    void largeVariablesOfItemsAreKeptOutOfTheirRows(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(flow(
                    "with: {own: = text + string(item)}; output: = string length(own)",
                    "a: {type: external, topic: t, input: = item, result: got, next: z}"));
            String id = rig.start(
                    "job", Map.of("list", IntStream.range(0, 8).boxed().toList(), "text", "x".repeat(200_000)));
            assertThat(StoredRow.bytesOf(rig.node().store.findVisits(id))).isLessThan(100_000);

            while (rig.get(id).endedAt() == null) {
                fetch(rig).values().forEach(task -> complete(rig, task));
            }
            assertThat(rig.get(id).variables().get("all")).isEqualTo(Collections.nCopies(8, 200_001));
            assertThat(rig.node().store.scanDocuments(Shelf.VISIT_PARTS, "", null, 1))
                    .isEmpty();
        }
    }

    @OnEveryStore
    void itemsThatEndTogetherShareCommitsAndDoNotEachReadALargeList(TestStore store) {
        LongAdder wholeReads = new LongAdder();
        CyclicBarrier together = new CyclicBarrier(50);
        try (Rig rig = new Rig(store)) {
            rig.configure(builder -> builder.store(WatchedStore.of(
                    rig.database, (method, arguments) -> wholeReads.add(method.equals("findInstance") ? 1 : 0))));
            rig.handler("meet", task -> together.await() >= 0);
            rig.publish(flow("parallelism: 50; output: = itemIndex", "a: {type: task, handler: meet, next: z}"));
            String id = rig.start("job", Map.of("list", Collections.nCopies(300, "x".repeat(200))));

            assertThat(rig.get(id).variables().get("all"))
                    .isEqualTo(IntStream.range(0, 300).boxed().toList());
            assertThat(wholeReads.sum()).isLessThan(30);
            assertThat(rig.node().store.findOutbox(id, 0, 1_000)).hasSizeLessThan(150);
        }
    }

    @Test
    void anItemSeesWhatAnotherNodeHasChangedInALargeInstance() {
        try (Rig rig = new Rig(TestStore.MEMORY)) {
            rig.publish(flow(
                    "parallelism: 1; output: = rate",
                    "a: {type: external, topic: t, input: = item, result: got, next: z}"));
            String id = rig.start("job", Map.of("list", List.of(1, 2), "rate", 1, "padding", "x".repeat(20_000)));
            complete(rig, fetch(rig).get(1));

            rig.otherNode().instances().changeVariables(id, Map.of("rate", 2), List.of());
            assertThat(fetch(rig).get(2).variables()).containsEntry("rate", 2);
        }
    }

    @Test
    void anErrorAmongOutcomesThatShareACommitLosesNoneOfTheOthersForTheUndo() {
        CyclicBarrier together = new CyclicBarrier(20);
        Set<Object> undone = ConcurrentHashMap.newKeySet();
        try (Rig rig = new Rig(TestStore.MEMORY)) {
            rig.handler(
                            "back",
                            task -> undone.add(
                                    task.variable("undoing", Map.class).get("result")))
                    .handler("meet", task -> {
                        together.await();
                        if (task.variable("item", Integer.class) == 7) {
                            throw new BusinessError("odd");
                        }
                        return task.variable("item", Integer.class);
                    });
            rig.publish(flow(
                            "catch: {c: {error: odd, next: back}}",
                            "a: {type: task, handler: meet, undo: un, next: z}\nun: {type: task, handler: back}")
                    + "  back: {type: undo, next: done}");
            rig.start("job", Map.of("list", IntStream.range(0, 20).boxed().toList()));

            assertThat(undone).hasSize(19).doesNotContain(7);
        }
    }
}
