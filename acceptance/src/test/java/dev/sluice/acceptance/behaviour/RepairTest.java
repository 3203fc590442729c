package dev.sluice.acceptance.behaviour;

import static dev.sluice.SluiceException.Code.BAD_REQUEST;
import static dev.sluice.SluiceException.Code.STALE;
import static dev.sluice.acceptance.Rig.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.FetchedTask;
import dev.sluice.HistoryLevel;
import dev.sluice.InFlight;
import dev.sluice.Instance;
import dev.sluice.Instances;
import dev.sluice.NewInstance;
import dev.sluice.Wait;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import dev.sluice.testkit.ManualClock;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RepairTest {
    private static final String ORDER = """
        key: order
        start: charge
        steps:
          charge: {type: external, topic: payments, result: payment, retry: {attempts: 1}, undo: refund, next: fulfil}
          refund: {type: external}
          fulfil:
            type: scope
            start: split
            with: {box: = size}
            catch: {late: {after: 5d, next: back}}
            next: review
            steps:
              split: {type: fork, branches: [pack, bill], join: both}
              pack: {type: external, next: both}
              bill: {type: external, next: both}
              both: {type: join, next: ship}
              ship: {type: timer, after: 2d, next: shipped}
              shipped: {type: end}
          review: {type: external, next: done}
          back: {type: undo, next: done}
          done: {type: end}
        """;

    @OnEveryStore
    void aMoveClosesTheIncidentAndIsRecordedWithItsAuthor(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(ORDER);
            String id = rig.start("order");
            FetchedTask task = rig.fetch("payments").getFirst();
            rig.sluice().tasks().fail(task.id(), task.token(), "no answer");

            Instance moved =
                    rig.sluice().actingAs("ops").instances().move(id, null, "review", Map.of("why", "paid by hand"));

            assertThat(moved.waits()).extracting(Wait::step).containsExactly("review");
            assertThat(moved.variables()).containsEntry("why", "paid by hand");
            assertThat(rig.openIncidents(id)).isEmpty();
            assertThat(rig.history(id, "step.moved").getFirst().data()).isEqualTo(Map.of("to", "review", "by", "ops"));
            assertThat(rig.path(id)).isEmpty();

            rig.sluice().instances().move(id, "back");
            assertThat(rig.waitingAt(id)).as("the failed attempt is in doubt").contains("refund");
            assertRefused(
                    BAD_REQUEST, "is an undo", () -> rig.sluice().instances().move(id, "refund", "review", Map.of()));
            assertThat(rig.sluice().instances().skip(id, "refund", Map.of()).state())
                    .isEqualTo(Instance.State.COMPLETED);
        }
    }

    @OnEveryStore
    void aSkippedStepThatWasNeverTriedIsNotUndone(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(ORDER);
            String id = rig.start("order");

            rig.sluice().instances().skip(id, "charge", Map.of("payment", "p-1"));
            assertThat(rig.waitingAt(id)).containsExactlyInAnyOrder("fulfil", "pack", "bill");

            rig.advance("5d");
            assertThat(rig.get(id).state()).isEqualTo(Instance.State.COMPLETED);
            assertThat(rig.history(id, "undo.started")).isEmpty();
        }
    }

    @OnEveryStore
    void aMoveThatWouldLeaveAJoinStuckIsRefused(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(ORDER);
            Instances instances = rig.sluice().instances();
            String id = rig.start("order");

            assertRefused(BAD_REQUEST, "has not passed its fork", () -> instances.move(id, "pack"));
            assertRefused(BAD_REQUEST, "runs only to undo", () -> instances.move(id, "refund"));
            assertRefused(BAD_REQUEST, "has no step", () -> instances.move(id, "nowhere"));
            assertRefused(STALE, "but at charge", () -> instances.move(id, "review", "done", Map.of()));
            instances.move(id, "split");
            assertRefused(BAD_REQUEST, "several waits at bill, pack", () -> instances.move(id, "ship"));
            assertRefused(BAD_REQUEST, "The join both waits", () -> instances.move(id, "pack", "ship", Map.of()));
            assertRefused(
                    BAD_REQUEST, "outside the scope fulfil", () -> instances.move(id, "pack", "review", Map.of()));

            instances.move(id, rig.waitAt(id, "pack").id(), "both", Map.of());
            instances.move(id, "both", "ship", Map.of());
            assertThat(rig.waitingAt(id)).containsExactlyInAnyOrder("fulfil", "ship");
            assertThat(instances.move(id, "review").waits())
                    .extracting(Wait::step)
                    .containsExactly("review");
        }
    }

    @OnEveryStore
    void aJoinThatNoForkNamesMustStillGetItsPaths(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish("""
                key: free
                start: split
                steps:
                  split: {type: fork, branches: [a, b]}
                  a: {type: external, next: both}
                  b: {type: external, next: both}
                  both: {type: join, next: done}
                  done: {type: end}
                """);
            Instances instances = rig.sluice().instances();
            String id = rig.start("free");

            assertRefused(
                    BAD_REQUEST, "waits for 2 paths, and only 1", () -> instances.move(id, "a", "done", Map.of()));
            assertRefused(
                    BAD_REQUEST,
                    "waits for 2 paths",
                    () -> instances.start(NewInstance.of("free").at("a")));
            instances.skip(id, "a", Map.of());
            assertThat(instances.skip(id, "b", Map.of()).state()).isEqualTo(Instance.State.COMPLETED);
        }
    }

    @Test
    void aStepWithNoNextCannotBeSkipped() {
        try (Rig rig = new Rig(TestStore.MEMORY)) {
            rig.publish("""
                key: first-of
                start: either
                steps:
                  either: {type: wait, catch: {late: {after: 1d, next: done}}}
                  done: {type: end}
                """);
            String id = rig.start("first-of");

            assertRefused(
                    BAD_REQUEST, "no next step", () -> rig.sluice().instances().skip(id, null, Map.of()));
        }
    }

    @OnEveryStore
    void anInstanceThatStartsAtAStepHasWaitedThereSince(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(ORDER);
            NewInstance fromElsewhere =
                    NewInstance.of("order").variables(Map.of("size", "L")).at("ship");

            String id = rig.start(fromElsewhere.since(ManualClock.START.minus(Duration.ofDays(1))));

            assertThat(rig.timers(id)).containsExactlyInAnyOrder(Duration.ofDays(1), Duration.ofDays(4));
            assertThat(rig.waitAt(id, "fulfil").variables()).containsEntry("box", "L");
            rig.publish(ORDER.replace("2d", "3d"), InFlight.RETIME);
            rig.settle();
            assertThat(rig.timers(id)).containsExactlyInAnyOrder(Duration.ofDays(2), Duration.ofDays(4));
            assertRefused(
                    BAD_REQUEST,
                    "between 1970 and now",
                    () -> rig.start(fromElsewhere.since(ManualClock.START.plusSeconds(600))));
        }
    }

    @OnEveryStore
    void aRestartHasTheVariablesOfTheStartOrOfTheStep(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.publish(ORDER);
            Instances instances = rig.sluice().instances();
            String old = rig.start(NewInstance.of("order").businessKey("o-1").variables(Map.of("n", 1)));
            instances.move(old, null, "review", Map.of("n", 2));
            assertRefused(BAD_REQUEST, "has not ended", () -> instances.restart(old));
            rig.complete(old, "review", Map.of("n", 3));
            rig.publish(ORDER.replace("2d", "3d"));

            Instance afresh = instances.restart(old);
            Instance atReview = instances.restart(old, "review");

            assertThat(afresh)
                    .extracting(Instance::version, Instance::businessKey, Instance::variables, Instance::restartOf)
                    .containsExactly(2, "o-1", Map.of("n", 1), old);
            assertThat(atReview.variables()).isEqualTo(Map.of("n", 2));
            assertThat(rig.waitingAt(atReview.id())).containsExactly("review");
            assertThat(rig.get(old).restartedAs()).isEqualTo(atReview.id());
            assertRefused(BAD_REQUEST, "never came to step ship", () -> instances.restart(old, "ship"));
        }
    }

    @OnEveryStore
    void aRestartGuessesNothingThatHistoryLacks(TestStore store) {
        try (Rig rig = new Rig(store)) {
            rig.configure(builder -> builder.historyLevel(HistoryLevel.OUTCOME)).publish(ORDER);
            Instances instances = rig.sluice().instances();
            String old = rig.start("order", Map.of("n", 1));
            instances.move(old, "review");
            instances.cancel(old);

            assertRefused(BAD_REQUEST, "level outcome", () -> instances.restart(old, "review"));
            assertThat(instances.restart(old).variables()).isEqualTo(Map.of("n", 1));
        }
    }
}
