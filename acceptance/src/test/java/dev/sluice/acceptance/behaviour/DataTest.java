package dev.sluice.acceptance.behaviour;

import static dev.sluice.acceptance.Rig.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Event;
import dev.sluice.FetchedTask;
import dev.sluice.Instance;
import dev.sluice.Instances;
import dev.sluice.Limits;
import dev.sluice.NewInstance;
import dev.sluice.SluiceException.Code;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

class DataTest {
    private static final String NUL = "a\0b";
    private static final String ASK =
            "key: ask\nstart: ask\nsteps: { ask: { type: external, topic: ask, retry: { attempts: 1 }, next: done }, done: { type: end } }";

    @OnEveryStore
    void valuesAndNamesComeBackAsTheyWent(TestStore store) {
        Map<String, Object> variables = new HashMap<>(Map.of(
                "nul",
                NUL,
                "half",
                "\uD83D",
                "price",
                new BigDecimal("250.00"),
                "big",
                new BigInteger("12345678901234567890123456789012345678901"),
                "$a.b",
                List.of(Map.of(NUL, true)),
                "'; drop table \"x\" -- %_\\",
                "😀"));
        variables.put("nothing", null);
        try (Rig rig = new Rig(store)) {
            rig.publish(ASK);
            String id = rig.start("ask");

            assertThat(rig.sluice()
                            .instances()
                            .changeVariables(id, variables, List.of())
                            .variables())
                    .isEqualTo(variables);
            variables.forEach((name, value) -> assertThat(rig.sluice()
                            .instances()
                            .query()
                            .variable(name, value)
                            .count())
                    .as(name)
                    .isEqualTo(1));
            assertThat(rig.history(id, "variables.changed").getFirst().data()).containsEntry("set", variables);
            assertThat(rig.sluice().instances().cancel(id).variables()).isEqualTo(variables);
        }
    }

    @OnEveryStore
    void textThatAStoreCannotHoldIsRefusedInNamesAndKeys(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(ASK);
            for (String bad : List.of(NUL, "\uD83D")) {
                assertRefused(Code.BAD_REQUEST, "variable name", () -> rig.start("ask", Map.of(bad, 1)));
                assertRefused(
                        Code.BAD_REQUEST,
                        "business key",
                        () -> rig.start(NewInstance.of("ask").businessKey(bad)));
                assertRefused(
                        Code.BAD_REQUEST,
                        "instance id",
                        () -> rig.start(NewInstance.of("ask").id(bad)));
                assertRefused(
                        Code.BAD_REQUEST,
                        "event's key",
                        () -> rig.send(Event.of("ping").key(bad)));
                assertRefused(
                        Code.BAD_REQUEST,
                        "event's data",
                        () -> rig.send(Event.of("ping").data(Map.of(bad, 1))));
                assertRefused(Code.NOT_FOUND, "no instance", () -> rig.get(bad));
                assertRefused(
                        Code.NOT_FOUND, "no flow", () -> rig.sluice().flows().stop(bad));
                assertRefused(
                        Code.NOT_FOUND, "no task", () -> rig.sluice().tasks().complete(bad, Map.of()));
            }
            assertRefused(
                    Code.TOO_LARGE,
                    "NAME_BYTES",
                    () -> rig.start(NewInstance.of("ask").businessKey("é".repeat(257))));
            assertThat(rig.sluice().instances().query().count()).isZero();
        }
    }

    @OnEveryStore
    void aFailureIsRecordedWhateverItsMessage(TestStore store) {
        String message = (NUL + "😀\uD83D").repeat(200_000);
        try (Rig rig = new Rig(store)
                .handler("fail", task -> {
                    throw new AssertionError(message);
                })
                .handler("bad-name", task -> {
                    task.set(NUL, 1);
                    return null;
                })) {
            rig.publish(ASK);
            String byWorker = rig.start("ask");
            FetchedTask task = rig.fetch("ask").getFirst();
            rig.sluice().tasks().fail(task.id(), task.token(), message);
            rig.publish(ASK.replace("external, topic: ask", "task, handler: fail"));
            String byHandler = rig.start("ask");
            rig.publish(ASK.replace("external, topic: ask", "task, handler: bad-name"));
            String byName = rig.start("ask");

            assertThat(rig.openIncidents(byWorker).getFirst().message())
                    .startsWith(NUL)
                    .hasSizeLessThan(5_000);
            assertThat(rig.openIncidents(byHandler).getFirst().message()).contains("AssertionError", NUL);
            assertThat(rig.openIncidents(byName).getFirst().message()).contains("U+0000");
        }
    }

    @OnEveryStore
    void anInstanceAtItsLimitRefusesMoreAndCanStillBeEditedAndCancelled(TestStore store) {
        String megabyte = "x".repeat(1_000_000);
        try (Rig rig = new Rig(store)) {
            Instances instances = rig.sluice().instances();
            rig.publish(ASK);
            String id = rig.start("ask");
            IntStream.range(0, 8).forEach(i -> instances.changeVariables(id, Map.of("v" + i, megabyte), List.of()));
            FetchedTask task = rig.fetch("ask").getFirst();

            assertRefused(
                    Code.TOO_LARGE,
                    "INSTANCE_VARIABLES_BYTES",
                    () -> instances.changeVariables(id, Map.of("small", 1, "v8", megabyte), List.of()));
            assertRefused(
                    Code.TOO_LARGE,
                    "INSTANCE_VARIABLES_BYTES",
                    () -> rig.sluice().tasks().complete(task.id(), task.token(), Map.of("v8", megabyte)));
            assertRefused(
                    Code.TOO_LARGE,
                    "VARIABLE_BYTES",
                    () -> instances.changeVariables(id, Map.of("v0", megabyte + megabyte), List.of()));
            assertThat(rig.get(id).variables().keySet()).hasSize(8);

            assertThat(instances
                            .changeVariables(id, Map.of("v8", megabyte), List.of("v0"))
                            .variables()
                            .keySet())
                    .contains("v8")
                    .doesNotContain("v0");
            assertThat(instances.cancel(id).state()).isEqualTo(Instance.State.CANCELLED);
        }
    }

    @OnEveryStore
    void anEventThatDoesNotFitIsKeptBehindAnIncident(TestStore store) {
        try (Rig rig = new Rig(store)
                .configure(
                        builder -> builder.limits(Limits.defaults().with(Limits.Name.INSTANCE_VARIABLES_BYTES, 100)))) {
            rig.publish(
                    "key: hear\nstart: hear\nsteps: { hear: { type: receive, event: ping, next: done }, done: { type: end } }");
            String id = rig.start(NewInstance.of("hear").businessKey("k").variables(Map.of("old", "x".repeat(60))));

            rig.send(Event.of("ping").key("k").data(Map.of("new", "y".repeat(60))));
            rig.sluice().instances().changeVariables(id, Map.of(), List.of("old"));
            assertThat(rig.sluice().incidents().query().instance(id).retry()).isEqualTo(1);

            assertThat(rig.get(id).state()).isEqualTo(Instance.State.COMPLETED);
            assertThat(rig.get(id).variables()).containsOnlyKeys("new");
        }
    }

    @OnEveryStore
    void aFailingExpressionOpensAnIncidentThatNamesIt(TestStore store) {
        Map<String, String> messageByStep = Map.of(
                "type: set, set: { n: = missing + 1 }, next: done", "missing + 1",
                "type: choice, cases: [{ when: = missing, next: done }], default: done", "missing",
                "type: choice, cases: [{ when: = 1 > 2, next: done }]", "No case is true",
                "type: receive, event: ping, key: = missing, next: done", "missing",
                "type: timer, after: '= \"P9000Y\"', next: done", "9999");
        try (Rig rig = new Rig(store)) {
            messageByStep.forEach((step, message) -> {
                rig.publish("key: bad\nstart: it\nsteps: { it: { %s }, done: { type: end } }".formatted(step));
                String id = rig.start("bad");

                assertThat(rig.openIncidents(id))
                        .singleElement()
                        .satisfies(incident -> assertThat(incident.message()).contains(message));
                assertThat(rig.waitingAt(id)).containsExactly("it");
                rig.sluice().instances().cancel(id);
                assertThat(rig.openIncidents(id)).isEmpty();
            });
        }
    }

    @OnEveryStore
    void nestingPastTheLimitIsRefused(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(ASK);
            Object deepest =
                    Stream.<Object>iterate(1, List::of).skip(64).findFirst().orElseThrow();

            assertThat(rig.get(rig.start("ask", Map.of("deep", deepest))).variables())
                    .containsEntry("deep", deepest);
            assertRefused(Code.TOO_LARGE, "NESTING_LEVELS", () -> rig.start("ask", Map.of("deep", List.of(deepest))));
        }
    }
}
