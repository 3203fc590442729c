package dev.sluice.acceptance.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.BusinessError;
import dev.sluice.Event;
import dev.sluice.FetchedTask;
import dev.sluice.InFlight;
import dev.sluice.Instance;
import dev.sluice.Sluice;
import dev.sluice.SluiceException;
import dev.sluice.Tasks;
import dev.sluice.Wait;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** What is undone of a step that is interrupted, by what is known of its attempts. */
class UndoInDoubtTest {
    private static final String FLOW = """
            key: order
            start: fulfil
            steps:
              fulfil:
                type: scope
                start: reserve
                next: done
                catch:
                  withdrawn: {event: withdrawn, next: back}
                  declined: {error: declined, next: back}
                  broken: {failed: true, next: back}
                steps:
                  reserve: {type: task, handler: log, undo: release, next: charge}
                  charge: {%s, undo: refund, retry: {attempts: 2}, next: charged}
                  charged: {type: end}
                  release: {type: task, handler: back}
                  refund: {type: task, handler: back}
              back: {type: undo, of: fulfil, next: done}
              done: {type: end}
            """;
    private static final String WORKER = "type: external, topic: charge";
    private static final String RELEASE = "release false null";

    private final List<String> undone = new CopyOnWriteArrayList<>();
    private final List<Object> keys = new CopyOnWriteArrayList<>();

    private Rig rig(TestStore store) {
        return new Rig(store).handler("back", task -> {
            Map<?, ?> undoing = task.variable("undoing", Map.class);
            keys.add(undoing.get("idempotencyKey"));
            return undone.add(task.step() + " " + undoing.get("inDoubt") + " " + undoing.get("result"));
        });
    }

    private String start(Rig rig) {
        undone.clear();
        keys.clear();
        return rig.start("order");
    }

    private static void withdraw(Rig rig, String id) {
        rig.sluice().events().sendTo(id, Event.of("withdrawn"));
    }

    private static void answerLate(Rig rig, Runnable answer) {
        Rig.assertRefused(SluiceException.Code.NOT_FOUND, "its wait may have ended", answer);
        rig.settle();
    }

    @OnEveryStore
    void theUndoWaitsForTheWorkerAndGoesByItsAnswer(TestStore store) {
        try (Rig rig = rig(store)) {
            rig.publish(FLOW.formatted(WORKER));
            Tasks tasks = rig.sluice().tasks();
            Map<Consumer<FetchedTask>, List<String>> cases = Map.of(
                    task -> tasks.complete(task.id(), task.token(), Map.of("id", 7)),
                            List.of("refund false {id=7}", RELEASE),
                    task -> tasks.fail(task.id(), task.token(), "no answer"), List.of("refund true null", RELEASE),
                    task -> tasks.fail(task.id(), task.token(), new BusinessError("declined")), List.of(RELEASE));
            cases.forEach((answer, expected) -> {
                String id = start(rig);
                FetchedTask task = rig.fetch("charge").getFirst();
                withdraw(rig, id);
                rig.settle();
                assertThat(undone).isEmpty();
                assertThat(rig.get(id).waits())
                        .singleElement()
                        .extracting(Wait::reason)
                        .asString()
                        .contains("attempt at step charge");
                assertThat(tasks.query().count()).isZero();
                answerLate(rig, () -> tasks.complete(task.id(), "another token", Map.of()));
                assertThat(undone).isEmpty();

                answerLate(rig, () -> answer.accept(task));
                answerLate(rig, () -> answer.accept(task));
                assertThat(undone).isEqualTo(expected);
                assertThat(keys.contains(task.idempotencyKey())).isEqualTo(expected.size() == 2);
                assertThat(rig.history(id, "attempt.late")).hasSize(1);
                assertThat(rig.get(id).state()).isEqualTo(Instance.State.COMPLETED);
                assertThat(rig.get(id).variables()).isEmpty();
            });
        }
    }

    @OnEveryStore
    void aWorkerThatNeverAnswersIsUndoneInDoubtAndIsRecordedIfItComesLaterStill(TestStore store) {
        try (Rig rig = rig(store)) {
            rig.publish(FLOW.formatted(WORKER));
            String id = start(rig);
            FetchedTask task = rig.fetch("charge").getFirst();
            withdraw(rig, id);
            answerLate(rig, () -> rig.sluice().tasks().extend(task.id(), task.token(), Duration.ofHours(1)));
            rig.advance("59s");
            assertThat(undone).isEmpty();
            rig.advance("2s");
            assertThat(undone).containsExactly("refund true null", RELEASE);
            assertThat(rig.fetch("charge")).isEmpty();

            answerLate(rig, () -> rig.sluice().tasks().complete(task.id(), task.token(), Map.of("id", 7)));
            assertThat(rig.history(id, "attempt.late"))
                    .singleElement()
                    .extracting(event -> event.data().get("result"))
                    .isEqualTo(Map.of("id", 7));
        }
    }

    @Test
    void onlyWhatMayHaveTakenEffectIsUndone() {
        try (Rig rig = rig(TestStore.MEMORY)) {
            rig.publish(FLOW.formatted(WORKER));
            Tasks tasks = rig.sluice().tasks();
            Consumer<FetchedTask> fails = task -> tasks.fail(task.id(), task.token(), "no answer");
            Consumer<FetchedTask> declines = task -> tasks.fail(task.id(), task.token(), new BusinessError("declined"));
            Map<List<Consumer<FetchedTask>>, Boolean> cases = Map.of(
                    List.of(),
                    false,
                    List.of(declines),
                    false,
                    List.of(fails),
                    true,
                    List.of(fails, declines),
                    true,
                    List.of(fails, fails),
                    true);
            cases.forEach((answers, isUndone) -> {
                String id = start(rig);
                for (Consumer<FetchedTask> answer : answers) {
                    answer.accept(rig.fetch("charge").getFirst());
                    rig.advance("10s");
                }
                if (rig.get(id).endedAt() == null) {
                    withdraw(rig, id);
                    rig.settle();
                }
                assertThat(undone).isEqualTo(isUndone ? List.of("refund true null", RELEASE) : List.of(RELEASE));
            });
        }
    }

    @OnEveryStore
    void aHandlerIsToldAndItsLateResultIsUndone(TestStore store) {
        CountDownLatch running = new CountDownLatch(1);
        CountDownLatch withdrawn = new CountDownLatch(1);
        try (Rig rig = rig(store).handler("charge", task -> {
            running.countDown();
            withdrawn.await();
            return task.isCancelled() ? "told" : "not told";
        })) {
            rig.publish(FLOW.formatted("type: task, handler: charge, inline: true"));
            String id = rig.sluice().instances().start("order", Map.of()).id();
            Rig.await("the charge", () -> running.getCount() == 0);
            rig.sluice().instances().cancelAndUndo(id);
            assertThat(rig.waitAt(id, "(cancel)").reason()).contains("attempt at step charge");

            withdrawn.countDown();
            rig.settle();
            assertThat(undone).containsExactly("refund false told", RELEASE);
            assertThat(rig.get(id).state()).isEqualTo(Instance.State.CANCELLED);
        }
    }

    @OnEveryStore
    void aHandlerThatAShutdownCutOffIsInDoubt(TestStore store) {
        CountDownLatch running = new CountDownLatch(1);
        try (Rig rig = rig(store)) {
            Sluice first = rig.addNode(builder -> builder.shutdownTimeout(Duration.ofMillis(1))
                    .handler("charge", task -> {
                        running.countDown();
                        new CountDownLatch(1).await();
                        return null;
                    }));
            rig.publish(FLOW.formatted("type: task, handler: charge"));
            String id = first.instances().start("order", Map.of()).id();
            Rig.await("the charge", () -> running.getCount() == 0);
            rig.restart();

            withdraw(rig, id);
            rig.settle();
            assertThat(undone).containsExactly("refund true null", RELEASE);
            assertThat(rig.history(id, "attempt.failed")).isEmpty();
        }
    }

    @Test
    void aScopesOwnUndoWaitsForAnAttemptInsideIt() {
        try (Rig rig = rig(TestStore.MEMORY)) {
            rig.publish(FLOW.formatted(WORKER)
                    .replace("undo: refund, ", "")
                    .replace(
                            "      refund: {type: task, handler: back}",
                            "    undo: refund\n  refund: {type: task, handler: back}"));
            String id = start(rig);
            FetchedTask task = rig.fetch("charge").getFirst();
            withdraw(rig, id);
            rig.settle();
            assertThat(undone).isEmpty();

            answerLate(rig, () -> rig.sluice().tasks().complete(task.id(), task.token(), Map.of()));
            assertThat(undone).containsExactly("refund true null");
        }
    }

    @OnEveryStore
    void anInstanceThatUndoesNothingDoesNotWaitAndAWorkersLateAnswerIsRecordedInAnyFlow(TestStore store) {
        try (Rig rig = rig(store)) {
            for (String flow : List.of(
                    FLOW.formatted(WORKER).replace("withdrawn, next: back", "withdrawn, next: done"),
                    "{key: order, start: a, steps: {z: {type: end}, a: {%s, next: z, catch: {c: {event: withdrawn, next: z}}}}}"
                            .formatted(WORKER))) {
                rig.publish(flow);
                String id = start(rig);
                FetchedTask task = rig.fetch("charge").getFirst();
                withdraw(rig, id);
                assertThat(rig.get(id).state()).isEqualTo(Instance.State.COMPLETED);

                answerLate(rig, () -> rig.sluice().tasks().complete(task.id(), task.token(), Map.of()));
                assertThat(rig.history(id, "attempt.late"))
                        .singleElement()
                        .extracting(event -> event.data().get("idempotencyKey"))
                        .isEqualTo(task.idempotencyKey());
                assertThat(rig.node().store.findVisits(id)).isEmpty();
            }
        }
    }

    @Test
    void aStepThatStaysForItsAttemptTakesNoSecondCatch() {
        try (Rig rig = rig(TestStore.MEMORY)) {
            rig.publish(FLOW.formatted(
                    WORKER + ", catch: {a: {when: = off, next: charged}, b: {when: = off, next: charged}}"));
            String id = start(rig);
            rig.fetch("charge");
            rig.sluice().instances().changeVariables(id, Map.of("off", true), List.of());
            assertThat(rig.history(id, "condition.met")).hasSize(1);
        }
    }

    @Test
    void attemptsThatFailedBeforeTheFlowHadAnyUndoAreInDoubtEvenAfterARetry() {
        String flow = """
                key: order
                start: charge
                steps:
                  charge: {type: external, topic: charge, retry: {attempts: 1}, next: done%s}
                  done: {type: end}
                """;
        try (Rig rig = rig(TestStore.MEMORY)) {
            rig.publish(flow.formatted(""));
            String id = start(rig);
            FetchedTask task = rig.fetch("charge").getFirst();
            rig.sluice().tasks().fail(task.id(), task.token(), "no answer");
            rig.sluice().incidents().retry(rig.openIncidents(id).getFirst().id());
            rig.publish(flow.formatted(", undo: refund") + "  refund: {type: task, handler: back}", InFlight.MIGRATE);
            rig.sluice().instances().cancelAndUndo(id);
            rig.settle();

            assertThat(undone).containsExactly("refund true null");
        }
    }
}
