package dev.sluice.acceptance.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.BusinessError;
import dev.sluice.Event;
import dev.sluice.FetchedTask;
import dev.sluice.FlowFile;
import dev.sluice.InFlight;
import dev.sluice.Incident;
import dev.sluice.Instance;
import dev.sluice.NewInstance;
import dev.sluice.Sluice;
import dev.sluice.SluiceException;
import dev.sluice.Wait;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.store.memory.MemoryStore;
import dev.sluice.internal.store.row.StoreFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ScopeTest {
    private static String flow(String scope, String inside) {
        return """
                key: job
                start: box
                steps:
                  box:
                    type: scope
                    start: a
                    next: after
                    %s
                    steps:
                      z: {type: end}
                %s
                  after: {type: external, next: done, catch: {never: {after: 999d, next: outside}}}
                  outside: {type: external, next: done}
                  done: {type: end}
                """.formatted(scope, inside.indent(6));
    }

    private static Rig rig(TestStore store) {
        return new Rig(store)
                .handler("decline", task -> {
                    throw new BusinessError("declined", "no funds");
                })
                .handler("break", task -> {
                    throw new IllegalStateException("out of order");
                });
    }

    @OnEveryStore
    void itGoesOnWhenItsLastPathHasEndedAndOneDeadlineCoversAllItsSteps(TestStore store) {
        try (Rig rig = rig(store)) {
            rig.publish(flow("catch: {late: {after: 3h, next: outside}}", """
                    a: {type: external, next: b, catch: {nudge: {after: 1h, interrupt: false, next: side}}}
                    b: {type: external, next: z}
                    side: {type: external, next: z}
                    """));
            String finishing = rig.start("job");
            String late = rig.start("job");
            Wait box = rig.waitAt(late, "box");
            assertThat(box.type()).isEqualTo("scope");
            assertThat(box.timers()).extracting(Wait.Timer::catchId).containsExactly("late");
            assertThat(rig.waitAt(late, "a").scopeId()).isEqualTo(box.id());

            rig.advance("1h");
            rig.complete(late, "a", Map.of());
            rig.complete(finishing, "a", Map.of());
            rig.complete(finishing, "b", Map.of());
            assertThat(rig.waitingAt(finishing)).containsExactly("box", "side");
            rig.complete(finishing, "side", Map.of());
            rig.advance("2h");

            assertThat(rig.waitingAt(finishing)).containsExactly("after");
            assertThat(rig.waitingAt(late)).containsExactly("outside");
            assertThat(rig.history(late, "step.interrupted"))
                    .extracting(event -> event.step() + " " + event.data().get("cause"))
                    .containsExactlyInAnyOrder("b scope", "side scope", "box catch");
            assertThat(rig.sluice().tasks().query().instance(late).count()).isOne();
            assertThat(rig.sluice().flows().metrics("job").steps().get("box").active())
                    .isZero();
        }
    }

    @OnEveryStore
    void aCatchThatLeadsInsideIsHandledThereAndTheScopeEndsAsUsual(TestStore store) {
        try (Rig rig = rig(store)) {
            rig.publish(flow("""
                    catch: {stop: {event: stop, next: tidy}, ask: {event: ask, interrupt: false, next: answer}, \
                    slow: {after: 1h, next: answer}, late: {after: 2h, next: outside}}""", """
                    a: {type: external, next: z}
                    tidy: {type: external, next: z}
                    answer: {type: external, next: z}
                    """));
            String id = rig.start(NewInstance.of("job").businessKey("k"));
            rig.send(Event.of("ask").key("k"));
            assertThat(rig.waitingAt(id)).containsExactlyInAnyOrder("box", "a", "answer");

            rig.send(Event.of("stop").key("k"));
            assertThat(rig.waitingAt(id)).containsExactlyInAnyOrder("box", "tidy");
            assertThat(rig.waitAt(id, "box").events()).isEmpty();
            assertThat(rig.waitAt(id, "box").timers())
                    .extracting(Wait.Timer::catchId)
                    .containsExactly("late");

            rig.complete(id, "tidy", Map.of());
            assertThat(rig.waitingAt(id)).containsExactly("after");
        }
    }

    @OnEveryStore
    void anErrorGoesToTheNearestCatchInsideFirstWhichDoesNotTakeItsOwn(TestStore store) {
        try (Rig rig = rig(store)) {
            rig.publish(flow(
                    "catch: {first: {error: '*', result: inner, next: again}, then: {error: declined, result: outer, next: outside}}",
                    """
                    a: {type: scope, start: pay, next: z, steps: {pay: {type: task, handler: decline, next: paid}, paid: {type: end}}}
                    again: {type: end, error: declined}
                    """));
            String id = rig.start("job");

            assertThat(rig.waitingAt(id)).containsExactly("outside");
            assertThat(Json.write(rig.get(id).variables().get("inner")))
                    .isEqualTo("{\"code\":\"declined\",\"message\":\"no funds\",\"step\":\"pay\",\"data\":null}");
            assertThat(rig.history(id, "error.caught"))
                    .extracting(event -> event.step() + " " + event.data().get("catch"))
                    .containsExactly("pay first", "again then");
        }
    }

    @Test
    void whatNothingCatchesOpensAnIncidentAndSpentAttemptsGoToAScopeToo() {
        try (Rig rig = rig(TestStore.MEMORY)) {
            rig.publish(flow("", "a: {type: end, error: odd}").replace("z: {type: end}", ""));
            String stuck = rig.start("job");
            assertThat(rig.openIncidents(stuck))
                    .extracting(Incident::step, Incident::error)
                    .containsExactly(tuple("a", "odd"));

            rig.publish(flow(
                    "catch: {any: {error: '*', next: done}, broken: {failed: true, next: outside}}",
                    "a: {type: task, handler: break, retry: {attempts: 1}, next: z}"));
            assertThat(rig.waitingAt(rig.start("job"))).containsExactly("outside");
        }
    }

    @Test
    void terminateEndsOnlyTheScopeAndTheFirstBranchOfAJoinEndsAScopeInAnother() {
        try (Rig rig = rig(TestStore.MEMORY)) {
            rig.publish(flow("", """
                    a: {type: fork, branches: [slow, fast], join: first}
                    slow:
                      type: scope
                      start: deep
                      next: first
                      steps:
                        deep: {type: external, next: y, catch: {c: {after: 0s, interrupt: false, next: side}}}
                        side: {type: external, next: y}
                        y: {type: end}
                    fast: {type: external, next: first}
                    first: {type: join, wait: any, next: split}
                    split: {type: fork, branches: [left, right]}
                    left: {type: external, next: z}
                    right: {type: external, next: over}
                    over: {type: end, terminate: true}
                    """));
            String id = rig.start("job");
            assertThat(rig.waitingAt(id)).contains("deep", "side");
            rig.complete(id, "fast", Map.of());
            assertThat(rig.waitingAt(id)).containsExactlyInAnyOrder("box", "left", "right");
            rig.complete(id, "right", Map.of());
            assertThat(rig.waitingAt(id)).containsExactly("after");
        }
    }

    @OnEveryStore
    void itsOwnVariablesHideTheInstancesAndEndWithIt(TestStore store) {
        try (Rig rig = rig(store).handler("double", task -> {
            task.set("n", 2 * task.variable("n", Integer.class));
            task.set("seen", task.variables().get("n"));
            return null;
        })) {
            rig.publish(flow("with: {n: = n + 1}\n    result: own", """
                    a: {type: task, handler: double, next: b}
                    b: {type: external, topic: t, input: = n, next: z}
                    """));
            String id = rig.start("job", Map.of("n", 1));
            assertThat(rig.waitAt(id, "box").variables()).isEqualTo(Map.of("n", 4));
            FetchedTask task = rig.fetch("t").getFirst();
            assertThat(List.of(task.input(), task.variables().get("n"))).containsExactly(4, 4);

            rig.sluice().tasks().complete(task.id(), task.token(), Map.of("n", 5, "other", 6));
            assertThat(rig.get(id).variables()).isEqualTo(Map.of("n", 1, "seen", 4, "other", 6, "own", Map.of("n", 5)));
        }
    }

    @OnEveryStore
    void theFlowsOwnCatchesWaitForAsLongAsItRunsAndNoLonger(TestStore store) {
        try (Rig rig = rig(store)) {
            rig.publish("""
                    key: job
                    uniqueBusinessKey: true
                    start: which
                    catch:
                      late: {after: 1h, next: tidy}
                      wrong: {error: wrong, next: tidy}
                    steps:
                      which: {type: choice, cases: [{when: = quick, next: done}], default: work}
                      work: {type: external, next: fail}
                      fail: {type: end, error: wrong}
                      tidy: {type: external, next: fail}
                      done: {type: end}
                    """);
            NewInstance request = NewInstance.of("job").businessKey("k");
            assertThat(rig.get(rig.start(request.variables(Map.of("quick", true))))
                            .state())
                    .isEqualTo(Instance.State.COMPLETED);
            String caught = rig.start(request.variables(Map.of("quick", false)));
            String late = rig.start("job", Map.of("quick", false));
            assertThat(rig.waitAt(late, "(flow)").type()).isEqualTo("scope");

            rig.complete(caught, "work", Map.of());
            rig.advance("1h");
            assertThat(List.of(caught, late))
                    .allSatisfy(id -> assertThat(rig.waitingAt(id)).containsExactly("(flow)", "tidy"));

            rig.complete(caught, "tidy", Map.of());
            assertThat(rig.get(caught).error()).isEqualTo("wrong");
        }
    }

    @Test
    void scopesWaitForTheUpgradeToBeFinished() {
        try (Sluice sluice =
                Sluice.builder().store(MemoryStore.at(StoreFormat.V0_1)).build()) {
            Stream.of(
                            "a: {type: scope, start: b, next: z, steps: {b: {type: end}}}",
                            "a: {type: undo, next: z}",
                            "a: {type: raise, error: e, next: z}",
                            "a: {type: external, undo: b, next: z}, b: {type: external}",
                            "a: {type: external, next: z, catch: {c: {when: = x, next: z}}}",
                            "a: {type: task, handler: h, next: z, catch: {c: {after: 1s, next: z}}}",
                            "a: {type: task, handler: h, next: z, catch: {c: {event: e, interrupt: false, next: z}}}",
                            "a: {type: call, flow: f, next: z, catch: {c: {error: e, interrupt: false, next: z}}}",
                            "a: {type: call, flow: f, propagate: true, next: z}",
                            "a: {type: fork, branches: [z]}",
                            "a: {type: fork, branches: [{when: = x, next: j}], join: j}, j: {type: join, next: z}",
                            "a: {type: choice, cases: [{when: = x, next: j}], default: j}, j: {type: join, next: z}")
                    .map(steps -> FlowFile.of("{key: k, start: a, steps: {z: {type: end}, %s}}".formatted(steps)))
                    .forEach(file -> Rig.assertRefused(
                            SluiceException.Code.UPGRADE_UNFINISHED,
                            "/steps/",
                            () -> sluice.flows().publish(file, InFlight.KEEP)));
        }
    }

    @Test
    void aCatchOfTheFlowThatCouldNotBeArmedTakesWhatWasKeptMeanwhile() {
        try (Rig rig = rig(TestStore.MEMORY)) {
            rig.publish("catch: {off: {event: off, key: = order, next: outside}}\n"
                    + flow("", "a: {type: external, next: z}"));
            String id = rig.start("job");
            rig.send(Event.of("off").key("7"));
            rig.sluice().instances().changeVariables(id, Map.of("order", 7), List.of());
            rig.sluice().incidents().retry(rig.openIncidents(id).getFirst().id());

            assertThat(rig.waitingAt(id)).containsExactly("(flow)", "outside");
        }
    }
}
