package dev.sluice.acceptance.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Instance;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import dev.sluice.internal.api.Internals;
import dev.sluice.internal.runtime.Node;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.task.TaskTable;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

class CallTest {
    private static final String CHILD = """
            key: child
            start: ask
            steps:
              ask: { type: external, next: check }
              check: { type: choice, cases: [{ when: = refuse = true, next: refused }], default: done }
              refused: { type: end, error: refused }
              done: { type: end }
            """;

    private static String parent(String fields) {
        return "key: parent\nstart: call\nsteps:\n  call: { type: call, flow: child, %s, next: done }\n  done: { type: end }\n"
                .formatted(fields);
    }

    private static List<Instance> liveChildren(Rig rig) {
        return rig.sluice()
                .instances()
                .query()
                .flow("child")
                .state(Instance.State.ACTIVE)
                .list();
    }

    private static void assertNothingIsLeft(Rig rig) {
        Node node = Internals.of(rig.sluice()).node();
        assertThat(liveChildren(rig)).isEmpty();
        assertThat(node.store.scanDocuments(Shelf.CALLS, "", null, 1)).isEmpty();
        assertThat(node.store.findQueueHeads(TaskTable.EXECUTABLE)).isEmpty();
    }

    @OnEveryStore
    void oneChildGetsAllVariablesAndGivesItsOutput(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(CHILD);
            rig.publish(parent("output: = a + b, result: sum"));
            String id = rig.start("parent", Map.of("a", 1));
            Instance child = liveChildren(rig).getFirst();
            assertThat(child.parentId()).isEqualTo(id);

            rig.complete(child.id(), "ask", Map.of("b", 2));

            assertThat(rig.get(id).variables()).isEqualTo(Map.of("a", 1, "sum", 3));
            assertNothingIsLeft(rig);
        }
    }

    @OnEveryStore
    void forEachKeepsToItsParallelismAndGivesResultsInItemOrder(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(CHILD);
            rig.publish(
                    parent(
                            "forEach: = names, as: name, businessKey: '= name + string(nameIndex)', parallelism: 2, result: all"));
            assertThat(rig.get(rig.start("parent", Map.of("names", List.of()))).variables())
                    .containsEntry("all", List.of());
            String id = rig.start("parent", Map.of("names", List.of("a", "b", "c")));

            for (List<String> live : List.of(List.of("a0", "b1"), List.of("a0", "c2"), List.of("a0"))) {
                assertThat(liveChildren(rig))
                        .extracting(Instance::businessKey)
                        .containsExactlyInAnyOrderElementsOf(live);
                rig.complete(
                        rig.sluice()
                                .instances()
                                .query()
                                .businessKey(live.getLast())
                                .list()
                                .getFirst()
                                .id(),
                        "ask",
                        Map.of());
            }

            assertThat(rig.get(id).variables())
                    .containsEntry("all", List.of(Map.of("name", "a"), Map.of("name", "b"), Map.of("name", "c")));
        }
    }

    @OnEveryStore
    void aLongListFinishesAcrossNodesAndCanBeCancelledHalfway(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.otherNode();
            rig.publish("""
                    key: child
                    start: pick
                    steps:
                      pick: { type: choice, cases: [{ when: = item > 700, next: ask }], default: done }
                      ask: { type: external, next: done }
                      done: { type: end }
                    """);
            rig.publish(parent(
                    "forEach: '= for i in 1..n return i', parallelism: 250, output: = item * 2, result: doubled"));

            assertThat(rig.get(rig.start("parent", Map.of("n", 700))).variables())
                    .containsEntry(
                            "doubled",
                            IntStream.rangeClosed(1, 700)
                                    .map(i -> 2 * i)
                                    .boxed()
                                    .toList());
            String halfway = rig.start("parent", Map.of("n", 1400));
            assertThat(liveChildren(rig)).hasSize(250);
            rig.sluice().instances().cancel(halfway);
            rig.sluice()
                    .instances()
                    .cancel(rig.sluice()
                            .instances()
                            .start("parent", Map.of("n", 1400))
                            .id());
            rig.settle();

            assertNothingIsLeft(rig);
            assertThat(rig.openIncidents(rig.start("parent", Map.of("n", 100_001)))
                            .getFirst()
                            .message())
                    .contains("FOR_EACH_ITEMS");
        }
    }

    @OnEveryStore
    void aChildsErrorOrCancellationIsCaughtAndEndsItsSiblings(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(CHILD);
            rig.publish(
                    parent(
                            "forEach: [1, 2], catch: { no: { error: refused, next: done }, off: { error: cancelled, next: done }, late: { after: 1h, next: done } }"));
            Map<String, Consumer<String>> causes = Map.of(
                    "no", child -> rig.complete(child, "ask", Map.of("refuse", true)),
                    "off", child -> rig.sluice().instances().delete(child),
                    "late", child -> rig.advance("1h"));

            causes.forEach((catchId, cause) -> {
                String id = rig.start("parent");
                cause.accept(liveChildren(rig).getFirst().id());
                rig.settle();

                assertThat(rig.history(id, "step.interrupted").getFirst().data())
                        .containsEntry("catch", catchId);
                assertNothingIsLeft(rig);
            });
        }
    }

    @OnEveryStore
    void retryingAnIncidentStartsTheChildThatWasMissingOrFailed(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(parent("output: = refuse, result: refused"));
            String id = rig.start("parent");
            assertThat(rig.openIncidents(id).getFirst().message()).contains("no flow \"child\"");

            rig.publish(CHILD);
            for (boolean refuse : List.of(true, false)) {
                assertThat(rig.sluice().incidents().query().flow("parent").retry())
                        .isEqualTo(1);
                rig.settle();
                rig.complete(liveChildren(rig).getFirst().id(), "ask", Map.of("refuse", refuse));
            }

            assertThat(rig.get(id).variables()).containsEntry("refused", false);
            assertNothingIsLeft(rig);
        }
    }

    @OnEveryStore
    void aSecondFailedChildWaitsUntilTheFirstHasRunAgain(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(CHILD);
            rig.publish(parent("forEach: [1, 2]"));
            String id = rig.start("parent");
            liveChildren(rig).forEach(child -> rig.complete(child.id(), "ask", Map.of("refuse", true)));

            rig.sluice().instances().pause(id);
            rig.sluice().incidents().query().instance(id).retry();
            rig.settle();
            rig.sluice().instances().resume(id);
            rig.settle();
            rig.sluice().incidents().query().instance(id).retry();
            rig.settle();

            assertThat(liveChildren(rig)).hasSize(2);
            liveChildren(rig).forEach(child -> rig.complete(child.id(), "ask", Map.of()));
            assertThat(rig.get(id).state()).isEqualTo(Instance.State.COMPLETED);
            assertNothingIsLeft(rig);
        }
    }

    @OnEveryStore
    void recursionStopsAtTheLimitAndCancellingReachesEveryDescendant(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(parent("result: r").replace("key: parent", "key: child"));
            String root = rig.start("child");
            assertThat(liveChildren(rig)).hasSize(33);
            assertThat(rig.sluice().incidents().query().list())
                    .singleElement()
                    .satisfies(incident -> assertThat(incident.message()).contains("CALL_DEPTH"));

            rig.sluice().instances().cancel(root);
            rig.settle();

            assertNothingIsLeft(rig);
        }
    }

    @OnEveryStore
    void aStoppedFlowsChildIsHeldAndAPausedParentStartsNoMore(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.sluice().flows().stop(rig.publish(CHILD).key());
            rig.publish(parent("forEach: [1, 2], parallelism: 1"));
            String id = rig.start("parent");
            String first = liveChildren(rig).getFirst().id();
            assertThat(rig.waitingAt(first)).isEmpty();

            rig.sluice().instances().pause(id);
            rig.sluice().flows().start("child");
            rig.settle();
            rig.complete(first, "ask", Map.of());
            assertThat(liveChildren(rig)).isEmpty();
            rig.sluice().instances().resume(id);
            rig.settle();

            assertThat(liveChildren(rig)).extracting(Instance::variables).containsExactly(Map.of("item", 2));
        }
    }
}
