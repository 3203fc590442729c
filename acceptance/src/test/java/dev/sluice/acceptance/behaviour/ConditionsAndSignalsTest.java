package dev.sluice.acceptance.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.BusinessError;
import dev.sluice.Event;
import dev.sluice.HistoryEvent;
import dev.sluice.Instance;
import dev.sluice.NewInstance;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ConditionsAndSignalsTest {
    private static String flow(String key, String steps) {
        return "key: %s\nstart: a\nsteps:\n  z: {type: end}\n%s".formatted(key, steps.indent(2));
    }

    private static void set(Rig rig, String id, Object n) {
        rig.sluice().instances().changeVariables(id, Map.of("n", n), List.of());
        rig.settle();
    }

    @OnEveryStore
    void theFlowsConditionIsCheckedAtTheStartThoughItsTimerCannotBeSet(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish("""
                key: f
                start: a
                catch:
                  late: { after: = patience, next: z }
                  urgent: { when: = urgent, interrupt: false, next: b }
                steps: { a: { type: external, next: z }, b: { type: external, next: z }, z: { type: end } }
                """);
            assertThat(rig.waitingAt(rig.start("f", Map.of("urgent", true)))).contains("a", "b");
        }
    }

    @OnEveryStore
    void aConditionIsTakenWhenItIsOrBecomesTrue(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(flow("job", """
                a:
                  type: external
                  next: z
                  catch:
                    high: {when: = n > 5, interrupt: false, next: warn}
                    over: {when: = n > 10, next: stop}
                warn: {type: task, handler: log, next: z}
                stop: {type: external, next: z}
                """));
            assertThat(rig.waitingAt(rig.start("job", Map.of("n", 11)))).containsExactly("stop");
            String id = rig.start("job");
            assertThat(rig.openIncidents(id)).isEmpty();
            Stream.of(6, 7, 1, 8).forEach(n -> set(rig, id, n));
            assertThat(rig.path(id)).containsExactly("warn", "z", "warn", "z");

            set(rig, id, "many");
            assertThat(rig.openIncidents(id)).hasSize(1);
            set(rig, id, 11);
            assertThat(rig.waitingAt(id)).containsExactly("stop");
            assertThat(rig.openIncidents(id)).isEmpty();
        }
    }

    @Test
    void aScopesConditionSeesItsOwnVariablesBeforeTheNextStep() {
        try (Rig rig = new Rig(TestStore.MEMORY)) {
            rig.publish(flow("job", """
                a:
                  type: scope
                  with: {n: 0}
                  start: count
                  next: z
                  catch: {enough: {when: = n = 2, next: z}}
                  steps:
                    count: {type: set, set: {n: = n + 1}, next: work}
                    work: {type: task, handler: log, inline: true, next: count}
                """));
            assertThat(rig.path(rig.start("job"))).containsExactly("count", "work", "count", "z");
        }
    }

    @OnEveryStore
    void aTimeOrAnEventInterruptsATask(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(flow("job", """
                a: {type: task, handler: absent, next: z, catch: {late: {after: 1m, next: b}}}
                b: {type: task, handler: absent, next: z, catch: {off: {event: off, next: c}}}
                c: {type: task, handler: log, inline: true, next: z, catch: {off: {event: off, next: z}}}
                """));
            String id = rig.start(NewInstance.of("job").businessKey("k"));
            rig.send(Event.of("off").key("k"));
            rig.send(Event.of("off").key("k"));
            rig.advance("1m");
            assertThat(rig.history(id, "step.interrupted"))
                    .extracting(HistoryEvent::step)
                    .containsExactly("a", "b", "c");
        }
    }

    @Test
    void aRaisedErrorGoesOnUnlessACatchInterruptsIt() {
        String steps = """
            a:
              type: scope
              start: up
              next: z
              catch: {c: {CAUSE, result: why, next: told}}
              steps:
                up: {type: raise, error: late, next: on}
                on: {type: external, next: y}
                y: {type: end}
            told: {type: external, next: z}
            """;
        try (Rig rig = new Rig(TestStore.MEMORY)) {
            Map.of(
                            "error: late",
                            List.of("told"),
                            "error: late, interrupt: false",
                            List.of("a", "on", "told"),
                            "error: '*'",
                            List.of("a", "on"))
                    .forEach((caught, waits) -> {
                        rig.publish(flow("job", steps.replace("CAUSE", caught)));
                        String id = rig.start("job");
                        assertThat(rig.waitingAt(id)).isEqualTo(waits);
                        assertThat(rig.get(id).variables().containsKey("why")).isEqualTo(waits.contains("told"));
                    });
        }
    }

    @OnEveryStore
    void aRaisedErrorReachesEachCallerBeforeTheChildGoesOn(TestStore store) {
        AtomicInteger wentOn = new AtomicInteger();
        try (Rig rig = new Rig(store).handler("on", task -> wentOn.incrementAndGet())) {
            rig.publish(flow(
                    "inner",
                    "a: {type: raise, error: late, next: b}\nb: {type: task, handler: on, inline: true, next: z}"));
            rig.publish(flow("middle", "a: {type: call, flow: inner, next: z}"));
            String outer = "a: {type: call, flow: middle, next: z, catch: {c: {%s, next: told}}}\n"
                    + "told: {type: external, next: z}";

            rig.publish(flow("outer", outer.formatted("error: late")));
            assertThat(rig.waitingAt(rig.start("outer"))).containsExactly("told");
            assertThat(wentOn).hasValue(0);
            assertThat(rig.sluice().instances().query().flow("inner").list())
                    .extracting(Instance::state)
                    .containsExactly(Instance.State.CANCELLED);

            rig.publish(flow("outer", outer.formatted("error: late, interrupt: false")));
            String id = rig.start("outer");
            assertThat(rig.waitingAt(id)).containsExactly("told");
            assertThat(rig.path(id)).containsExactly("a", "z");

            rig.publish(flow("outer", outer.formatted("error: other")));
            assertThat(rig.get(rig.start("outer")).state()).isEqualTo(Instance.State.COMPLETED);
            assertThat(wentOn).hasValue(2);
        }
    }

    @OnEveryStore
    void aCallThatPropagatesGetsItsChildsUncaughtErrors(TestStore store) {
        try (Rig rig = new Rig(store).handler("decline", task -> {
            throw new BusinessError("declined");
        })) {
            rig.publish(flow("child", "a: {type: task, handler: decline, next: z}"));
            String parent =
                    "a: {type: call, flow: child, propagate: %s, next: z, catch: {c: {error: declined, next: told}}}\n"
                            + "told: {type: external, next: z}";
            rig.publish(flow("parent", parent.formatted(true)));
            assertThat(rig.waitingAt(rig.start("parent"))).containsExactly("told");
            assertThat(rig.sluice().incidents().query().count()).isZero();

            rig.publish(flow("parent", parent.formatted(false)));
            assertThat(rig.waitingAt(rig.start("parent"))).containsExactly("a");
            assertThat(rig.sluice().incidents().query().flow("child").count()).isOne();
        }
    }
}
