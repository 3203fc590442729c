package dev.sluice.acceptance.behaviour;

import static dev.sluice.acceptance.Rig.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Event;
import dev.sluice.Events;
import dev.sluice.Instance;
import dev.sluice.Instances;
import dev.sluice.SluiceException.Code;
import dev.sluice.VariableChange;
import dev.sluice.Wait;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Repairs that say what their author saw. */
class PreconditionsTest {
    private static final String REVIEW = """
            key: review
            start: check
            steps:
              check:
                type: external
                input: "= amount"
                next: done
                catch:
                  late: { after: "= patience", next: done }
                  withdrawn: { event: withdrawn, key: "= order", next: done }
              done: { type: end }
            """;

    private static final Map<String, Object> VARIABLES = Map.of("amount", 250, "patience", "2h", "order", "a");

    @OnEveryStore
    void aRepairIsRefusedIfWhatItExpectsHasChanged(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(REVIEW);
            String id = rig.start("review", VARIABLES);
            Instances instances = rig.sluice().instances();
            VariableChange raise = set("amount", 300).expect(Map.of("amount", new BigDecimal("250.00")));
            instances.changeVariables(id, raise);
            assertRefused(Code.STALE, "has been changed", () -> instances.changeVariables(id, raise));
            assertRefused(
                    Code.STALE,
                    "already is",
                    () -> instances.changeVariables(id, set("order", "b").expectUnset(List.of("order"))));
            assertThat(rig.get(id).variables()).containsEntry("amount", 300).containsEntry("order", "a");

            Wait wait = rig.get(id).waits().getFirst();
            Wait.Timer timer = wait.timers().getFirst();
            Runnable move = () -> instances.moveTimer(
                    id, timer.id(), timer.dueAt(), timer.dueAt().plusSeconds(3_600));
            move.run();
            assertRefused(Code.STALE, "another time", move);
            assertThat(rig.timers(id)).containsExactly(Duration.ofHours(3));

            rig.sluice().tasks().claim(wait.id(), "second");
            assertRefused(Code.STALE, "second", () -> rig.sluice().tasks().unclaim(wait.id(), "first"));
            assertThat(rig.sluice().tasks().unclaim(wait.id(), "second").assignee())
                    .isNull();
        }
    }

    @OnEveryStore
    void aWaitFollowsChangedVariablesOnlyWhenAskedTo(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(REVIEW);
            String id = rig.start("review", VARIABLES);
            Instances instances = rig.sluice().instances();
            rig.advance("1h");
            instances.changeVariables(id, Map.of("amount", 300, "patience", "5h"), List.of());
            assertThat(rig.timers(id)).containsExactly(Duration.ofHours(2));

            assertRefused(
                    Code.BAD_REQUEST,
                    "at step check",
                    () -> instances.changeVariables(id, set("patience", "soon").recomputeWaits()));
            Wait wait = instances
                    .changeVariables(id, set("order", "b").recomputeWaits())
                    .waits()
                    .getFirst();
            assertThat(rig.timers(id)).containsExactly(Duration.ofHours(5));
            assertThat(rig.sluice().tasks().get(wait.id()).input()).isEqualTo(300);

            rig.send(Event.of("withdrawn").key("a"));
            rig.advance("90m");
            assertThat(rig.waitingAt(id)).containsExactly("check");
            rig.send(Event.of("withdrawn").key("b"));
            assertThat(rig.get(id).state()).isEqualTo(Instance.State.COMPLETED);
        }
    }

    @OnEveryStore
    void aLongListOfKeysIsComputedAgainToo(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(
                    "{key: all, start: a, steps: {a: {type: receive, event: came, key: '= keys', next: z}, z: {type: end}}}");
            Function<String, List<String>> keys =
                    stem -> IntStream.range(0, 300).mapToObj(i -> stem + i).toList();
            String id = rig.start("all", Map.of("keys", keys.apply("old")));
            assertRefused(
                    Code.BAD_REQUEST,
                    "several keys",
                    () -> rig.sluice().events().sendTo(id, Event.of("came")));

            rig.sluice()
                    .instances()
                    .changeVariables(id, set("keys", keys.apply("new")).recomputeWaits());
            assertThat(rig.send(Event.of("came").key("old7")).outcome()).isEqualTo(Events.Outcome.KEPT);
            assertThat(rig.send(Event.of("came").key("new7")).outcome()).isEqualTo(Events.Outcome.TAKEN);
            assertThat(rig.get(id).waits().getFirst().events())
                    .hasSize(299)
                    .allMatch(event -> String.valueOf(event.key()).startsWith("new"));
        }
    }

    private static VariableChange set(String name, Object value) {
        return VariableChange.of(Map.of(name, value), List.of());
    }
}
