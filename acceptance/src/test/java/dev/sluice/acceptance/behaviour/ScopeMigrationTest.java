package dev.sluice.acceptance.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.FlowFile;
import dev.sluice.InFlight;
import dev.sluice.Instance;
import dev.sluice.Preview;
import dev.sluice.Wait;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ScopeMigrationTest {
    private static final String WORK =
            "work: {type: external, next: %s, catch: {nudge: {after: 10h, interrupt: false, next: %<s}}}";

    private static String flow(String start, String steps) {
        return "key: job\nstart: %s\nsteps:\n  z: {type: end}\n%s".formatted(start, steps.indent(2));
    }

    private static String boxed(String fields) {
        return flow(
                "box",
                "box: {type: scope, start: work, next: z, %s steps: {y: {type: end}, %s}}"
                        .formatted(fields, WORK.formatted("y")));
    }

    private static Preview publish(Rig rig, String flow, InFlight inFlight) {
        Preview preview = rig.sluice().flows().preview(FlowFile.of(flow), inFlight);
        rig.publish(flow, inFlight);
        rig.settle();
        return preview;
    }

    @OnEveryStore
    void aScopesDeadlineAndTheFlowsAreRetimed(TestStore store) {
        try (Rig rig = new Rig(store)) {
            String flow = "catch: {over: {after: %s, next: z}}\n" + boxed("catch: {late: {after: %s, next: z}},");
            rig.publish(flow.formatted("30h", "24h"));
            String id = rig.start("job");
            rig.advance("2h");

            assertThat(publish(rig, flow.formatted("20h", "120h"), InFlight.RETIME)
                            .impact())
                    .isEqualTo(new Preview.Impact(1, 1, 1, 0, 0));
            assertThat(rig.timers(id)).extracting(Duration::toHours).containsExactly(20L, 120L, 10L);
        }
    }

    @OnEveryStore
    void aStepKeepsItsTimersAndItsTaskAsAScopeComesAroundItAndGoes(TestStore store) {
        try (Rig rig = new Rig(store)) {
            String bare = flow("work", WORK.formatted("z"));
            rig.publish(bare);
            String overdue = rig.start("job");
            rig.advance("4h");
            String id = rig.start("job");
            String task = rig.waitAt(id, "work").taskId();
            rig.advance("2h");

            String wrapped = "catch: {off: {event: off, next: z}}\n" + boxed("catch: {late: {after: 5h, next: z}},");
            assertThat(publish(rig, wrapped, InFlight.MIGRATE).impact()).isEqualTo(new Preview.Impact(2, 0, 1, 1, 0));
            assertThat(rig.get(overdue).state()).isEqualTo(Instance.State.COMPLETED);
            assertThat(rig.waitingAt(id)).containsExactly("(flow)", "box", "work");
            assertThat(rig.timers(id)).extracting(Duration::toHours).containsExactly(9L, 14L);

            publish(rig, bare, InFlight.MIGRATE);
            assertThat(rig.timers(id)).extracting(Duration::toHours).containsExactly(14L);
            assertThat(rig.get(id).waits()).extracting(Wait::taskId).containsExactly(task);

            publish(rig, boxed("with: {n: 1}, result: own,"), InFlight.MIGRATE);
            publish(rig, boxed("with: {n: 2, m: 3}, result: own,"), InFlight.MIGRATE);
            rig.complete(id, "work", Map.of());
            assertThat(rig.get(id).variables()).isEqualTo(Map.of("own", Map.of("n", 1, "m", 3)));
            assertThat(rig.get(id).state()).isEqualTo(Instance.State.COMPLETED);
        }
    }

    @Test
    void aScopeCanComeAroundABranchOrAWholeFork() {
        String fork =
                "split: {type: fork, branches: [%s, b], join: both}, b: {type: external, next: both}, both: {type: join, next: last}, last: {type: external, next: y}, y: {type: end}, %s";
        String bare = fork.formatted("a", "a: {type: external, next: both}");
        String inBranch = fork.formatted(
                "box",
                "box: {type: scope, start: a, next: both, steps: {a: {type: external, next: x}, x: {type: end}}}");
        String flat = "{key: job, start: split, steps: {%s}}";
        String around =
                "{key: job, start: all, steps: {z: {type: end}, all: {type: scope, start: split, next: z, steps: {%s}}}}";
        List<String> versions = List.of(
                flat.formatted(bare), flat.formatted(inBranch), around.formatted(bare), around.formatted(inBranch));
        try (Rig rig = new Rig(TestStore.MEMORY)) {
            for (String before : versions) {
                for (String after : versions) {
                    rig.publish(before);
                    String id = rig.start("job");
                    assertThat(publish(rig, after, InFlight.MIGRATE).details()).isEmpty();
                    rig.complete(id, "a", Map.of());
                    assertThat(rig.waitingAt(id)).contains("b").doesNotContain("last");
                    rig.complete(id, "b", Map.of());
                    rig.complete(id, "last", Map.of());
                    assertThat(rig.get(id).state()).as(after).isEqualTo(Instance.State.COMPLETED);
                    assertThat(rig.path(id).contains("all")).isEqualTo(after.contains("all:"));
                }
            }
        }
    }

    @Test
    void whatWouldLoseVariablesOrItemsIsBlocked() {
        String bare = flow("work", WORK.formatted("z"));
        Map<List<String>, String> cases = Map.of(
                List.of(boxed("with: {n: 1},"), bare),
                "moved out of the scope box, which has variables of its own",
                List.of(boxed("undo: un,") + "  un: {type: external}", bare),
                "moved out of the scope box, which has an undo",
                List.of(bare, boxed("undo: un,") + "  un: {type: external}"),
                "moved into the scope box, which has an undo",
                List.of(bare, boxed("forEach: [1],")),
                "moved into the scope box, which has a forEach",
                List.of(boxed(""), boxed("forEach: [1],")),
                "has gained or lost its forEach",
                List.of(boxed(""), boxed("with: {n: = 1 / 0},")),
                "At step box");
        cases.forEach((versions, reason) -> {
            try (Rig rig = new Rig(TestStore.MEMORY)) {
                rig.publish(versions.getFirst());
                String id = rig.start("job");
                assertThat(publish(rig, versions.getLast(), InFlight.MIGRATE).details())
                        .singleElement()
                        .extracting(Preview.Detail::reason)
                        .asString()
                        .contains(reason);
                rig.complete(id, "work", Map.of());
                assertThat(rig.get(id).state()).isEqualTo(Instance.State.COMPLETED);
                assertThat(rig.get(id).version()).isOne();
            }
        });
    }

    @OnEveryStore
    void anInstanceMigratesHalfwayThroughUndoingButNotToWhereSomethingWouldBeLeft(TestStore store) {
        try (Rig rig = new Rig(store)) {
            String steps = """
                    %s
                    b: {type: task, handler: log, undo: un-b, next: back}
                    back: {type: undo, next: z}
                    un-b: {type: external}
                    """;
            rig.publish(
                    flow(
                            "a",
                            steps.formatted(
                                    "a: {type: task, handler: log, undo: un-a, next: b}\nun-a: {type: task, handler: misspelt}")));
            String id = rig.start("job");

            assertThat(publish(
                                    rig,
                                    flow("a", steps.formatted("a: {type: task, handler: log, next: b}")),
                                    InFlight.MIGRATE)
                            .details())
                    .singleElement()
                    .extracting(Preview.Detail::reason)
                    .asString()
                    .contains("Step a may have to be undone");
            publish(
                    rig,
                    flow(
                            "first",
                            steps.formatted(
                                    "first: {type: task, formerly: [a], handler: log, undo: better, next: b}\nbetter: {type: task, handler: log}")),
                    InFlight.MIGRATE);
            rig.complete(id, "un-b", Map.of());

            assertThat(rig.history(id, "step.undone"))
                    .extracting(event -> event.step() + " " + event.data().get("with"))
                    .containsExactly("b un-b", "first better");
            assertThat(rig.get(id).state()).isEqualTo(Instance.State.COMPLETED);
        }
    }
}
