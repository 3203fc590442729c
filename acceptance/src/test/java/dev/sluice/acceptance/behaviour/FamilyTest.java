package dev.sluice.acceptance.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Instance;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** A parent and the instances that it has called are kept and erased together. */
class FamilyTest {
    private static Rig rig(TestStore store) {
        Rig rig = new Rig(store).configure(builder -> builder.keepHistory(Duration.ofMinutes(1)));
        rig.publish("key: leaf\nstart: ask\nsteps: { ask: { type: external, next: done }, done: { type: end } }");
        rig.publish(
                "key: middle\nstart: call\nsteps: { call: { type: call, flow: leaf, result: leaf, next: done }, done: { type: end } }");
        rig.publish("""
                key: root
                start: each
                steps:
                  each: { type: call, flow: middle, forEach: "= [1, 2]", input: { card: = card }, result: all, next: ask }
                  ask: { type: external, next: done }
                  done: { type: end }
                """);
        return rig;
    }

    private static void completeLeaf(Rig rig) {
        rig.complete(
                rig.sluice().tasks().query().flow("leaf").list().getFirst().instanceId(), "ask", Map.of("paid", true));
    }

    private static long afterRetention(Rig rig) {
        rig.advance("1h");
        Rig.await("a pass", () -> !rig.node().eraseOldInstances());
        return rig.sluice().instances().query().count();
    }

    @OnEveryStore
    void childrenOutlastRetentionUntilTheirRootHasEnded(TestStore store) {
        try (Rig rig = rig(store)) {
            String root = rig.start("root", Map.of("card", "4111"));
            rig.sluice().flows().stop("root");
            completeLeaf(rig);
            completeLeaf(rig);
            assertThat(afterRetention(rig)).isEqualTo(5);

            rig.sluice().flows().start("root");
            rig.settle();
            Object result = Map.of("card", "4111", "leaf", Map.of("card", "4111", "paid", true));
            assertThat(rig.get(root).variables()).containsEntry("all", List.of(result, result));

            rig.complete(root, "ask", Map.of());
            assertThat(afterRetention(rig)).isZero();
        }
    }

    @OnEveryStore
    void deletingAParentErasesItsLiveAndFinishedDescendants(TestStore store) {
        try (Rig rig = rig(store)) {
            String root = rig.start("root", Map.of("card", "4111"));
            completeLeaf(rig);
            List<String> family = rig.sluice().instances().query().list().stream()
                    .map(Instance::id)
                    .toList();
            rig.start("root", Map.of("card", "another's"));

            rig.sluice().instances().delete(root);

            assertThat(family)
                    .hasSize(5)
                    .allMatch(id -> rig.node().store.findOutbox(id, 0, 1).isEmpty());
            rig.settle();
            assertThat(rig.sluice().instances().query().list())
                    .hasSize(5)
                    .allMatch(left -> left.variables().get("card").equals("another's"));
        }
    }
}
