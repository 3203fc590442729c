package dev.sluice.acceptance.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Event;
import dev.sluice.Incident;
import dev.sluice.Sluice;
import dev.sluice.Wait;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Conditional branches, and forks and joins that are no pair. */
class FreeForksTest {
    private static String flow(String steps) {
        return """
                key: job
                start: split
                steps:
                  after: {type: external, next: z}
                  z: {type: end}
                """ + steps.indent(2);
    }

    @OnEveryStore
    void theJoinWaitsOnlyForTheBranchesThatRan(TestStore store) {
        String steps = """
                split: {type: fork, branches: [{when: = n > 1, next: a}, {when: = n > 2, next: b}], default: c, join: both}
                a: {type: external, next: both}
                b: {type: external, next: both}
                c: {type: external, next: both}
                both: {type: join, next: after}
                """;
        try (Rig rig = new Rig(store)) {
            rig.publish(flow(steps));
            Map.of(1, List.of("c"), 2, List.of("a"), 3, List.of("a", "b")).forEach((n, branches) -> {
                String id = rig.start("job", Map.of("n", n));
                assertThat(rig.waitingAt(id)).isEqualTo(branches);
                assertThat(rig.history(id, "fork.resolved").getFirst().data()).containsEntry("branches", branches);
                branches.forEach(step -> rig.complete(id, step, Map.of()));
                assertThat(rig.waitingAt(id)).containsExactly("after");
            });

            rig.publish(flow(steps.replace("default: c, ", "").replace("c: {type: external, next: both}", "")));
            assertThat(rig.openIncidents(rig.start("job", Map.of("n", 1))))
                    .extracting(Incident::step)
                    .containsExactly("split");
        }
    }

    @OnEveryStore
    void aFreeJoinGoesOnOnceHoweverItsPathsRace(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(flow("""
                    split: {type: fork, branches: [a, b, c]}
                    a: {type: external, next: first}
                    b: {type: external, next: first}
                    c: {type: external, next: second}
                    first: {type: join, next: second}
                    second: {type: join, next: after}
                    """));
            String id = rig.start("job");
            List<Sluice> nodes = List.of(rig.sluice(), rig.otherNode());
            List<Wait> waits = rig.get(id).waits();
            Rig.race(IntStream.range(0, 3)
                    .<Runnable>mapToObj(i ->
                            () -> nodes.get(i % 2).tasks().complete(waits.get(i).taskId(), Map.of()))
                    .toList());
            rig.settle();
            assertThat(rig.waitingAt(id)).containsExactly("after");
        }
    }

    @Test
    void whenAPathTurnsAwayAJoinTakesWhatHasComeOrElseOpensAnIncident() {
        String steps = """
                split: {type: fork, branches: [a, b]}
                a: {type: external, next: meet}
                b: {type: external, next: which}
                which: {type: choice, cases: [{when: = away, next: elsewhere}], default: meet}
                elsewhere: {type: external, next: z}
                meet: {type: join, wait: WAIT, next: after}
                """;
        try (Rig rig = new Rig(TestStore.MEMORY)) {
            for (String wait : List.of("possible", "all")) {
                rig.publish("catch: {broken: {failed: true, next: meet}}\n"
                        + flow(steps.replace("WAIT", wait + ", count: 2")));
                String id = rig.start("job");
                rig.complete(id, "a", Map.of());
                assertThat(rig.waitingAt(id)).containsExactly("(flow)", "b", "meet");
                assertThat(rig.openIncidents(id)).isEmpty();

                rig.complete(id, "b", Map.of("away", true));
                rig.complete(id, "elsewhere", Map.of());
                assertThat(rig.waitingAt(id)).containsExactly("(flow)", wait.equals("all") ? "meet" : "after");
                assertThat(rig.openIncidents(id)).hasSize(wait.equals("all") ? 1 : 0);
            }
        }
    }

    @Test
    void eachItemsPathsMeetByThemselves() {
        try (Rig rig = new Rig(TestStore.MEMORY)) {
            rig.publish(flow("""
                    split:
                      type: scope
                      forEach: [1, 2]
                      start: two
                      next: after
                      steps:
                        two: {type: fork, branches: [meet, slow]}
                        slow: {type: receive, event: go, key: = item, next: meet}
                        meet: {type: join, next: y}
                        y: {type: end}
                    """));
            String id = rig.start("job");
            assertThat(rig.path(id)).doesNotContain("meet");
            rig.send(Event.of("go").key("2"));
            rig.send(Event.of("go").key("1"));
            assertThat(rig.waitingAt(id)).containsExactly("after");
        }
    }
}
