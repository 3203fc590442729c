package dev.sluice.internal.operation;

import dev.sluice.internal.decision.Assignment;
import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.decision.Outcome;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.history.Entry;
import dev.sluice.internal.history.RawJson;
import dev.sluice.internal.history.Recorded;
import dev.sluice.internal.history.StepEntry;
import dev.sluice.internal.instance.InstanceEdit;
import dev.sluice.internal.instance.Interruptions;
import dev.sluice.internal.instance.OpenVisit;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.rollout.UpToDate;
import dev.sluice.internal.state.GrantList;
import dev.sluice.internal.state.LeftAttempt;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.state.Route;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.unit.Guard;
import dev.sluice.internal.store.unit.InstanceChange;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Puts into history the outcome of an attempt that its step no longer took. The work was done all the same. */
public final class LateOutcomes {

    private static final long REMEMBERED_MILLIS = Duration.ofDays(1).toMillis();

    private LateOutcomes() {}

    /** Gives whether it has written past the end of a finished instance, which no guard holds against erasure. */
    public static Decision<Boolean> record(Facts facts, Assignment attempt, Outcome outcome) {
        Entry entry = entryOf(attempt, outcome);
        Optional<InstanceRow> found = facts.get(new Read.LiveInstance(attempt.instanceId()))
                .or(() -> facts.get(new Read.FinishedHead(attempt.instanceId())))
                .filter(row -> row.startedAt() == attempt.instanceStartedAt());
        if (found.isEmpty()) {
            return new Decision.Answer<>(false);
        }
        InstanceRow row = found.get();
        if (row.endedAt() == null) {
            return UpToDate.change(facts, row, edit -> {
                edit.history().add(entry);
                return new Decision.Commit<>(edit.build(), false);
            });
        }
        // A finished instance has no next revision. The time is past all that it had, and the document keeps two apart.
        DocumentKey last = Shelf.RECEIPTS.key("late/" + Names.digest(row.id()));
        long seen = facts.get(new Read.One(last)).map(Document::revision).orElse(Document.ABSENT);
        long position = Math.max(Math.max(row.head().revision(), seen) + 1, facts.now());
        return new Decision.Commit<>(
                UnitOfWork.builder(row.flow(), facts.now())
                        .guard(new Guard.DocumentRevision(last, seen))
                        .put(new Document(last, position, facts.now() + REMEMBERED_MILLIS, ""))
                        .record(row.id(), position, new Recorded(entry, null))
                        .build(),
                true);
    }

    /** Ends the visit of an interrupted step, which has stayed for this so that an undo knows what there is to take back. */
    static void settle(InstanceEdit edit, OpenVisit late, Outcome outcome) {
        if (outcome instanceof Outcome.LeaseExpired) {
            Interruptions.rememberWorker(edit, late);
        } else {
            Visit visit = late.visit;
            edit.history()
                    .add(
                            entryOf(
                                    attempt(
                                            edit.id(),
                                            edit.before().startedAt(),
                                            edit.flow().key(),
                                            visit.step,
                                            visit.failures + 1,
                                            visit.route),
                                    outcome),
                            edit.facts().author());
        }
        edit.deeds()
                .answer(
                        late,
                        outcome.mayHaveActed(),
                        outcome instanceof Outcome.Success success ? success.result() : null);
    }

    /**
     * Takes a worker's answer for a task that it no longer finds. If the task has stayed for it, that is all. If only a
     * note of it is left, this takes the note and gives the attempt, to be {@linkplain #record recorded}.
     */
    public static Decision<Optional<Assignment>> takeAnswer(Facts facts, String taskId, String token, Outcome outcome) {
        Optional<TaskRow> late = facts.get(new Read.Task(taskId))
                .filter(task -> task.kind() == TaskKind.WORKER
                        && !task.isOpenToAnswers()
                        && token.equals(task.state().token()));
        Optional<InstanceRow> row =
                late.flatMap(task -> facts.get(new Read.LiveInstance(Objects.requireNonNull(task.instanceId()))));
        if (row.isPresent()) {
            return UpToDate.change(facts, row.get(), edit -> {
                settle(edit, edit.visits().take(late.orElseThrow()), outcome);
                return edit.commit(Optional.empty());
            });
        }
        Optional<Document> note = facts.get(new Read.One(LeftAttempt.key(taskId)));
        LeftAttempt left =
                note.map(found -> Json.read(found.body(), LeftAttempt.class)).orElse(null);
        if (left == null || !left.tokenDigest().equals(Names.digest(token))) {
            return new Decision.Answer<>(Optional.empty());
        }
        return new Decision.Commit<>(
                UnitOfWork.builder(left.flow(), facts.now())
                        .consume(note.orElseThrow())
                        .build(),
                Optional.of(attempt(
                        left.instanceId(),
                        left.instanceStartedAt(),
                        left.flow(),
                        left.step(),
                        left.attempt(),
                        Route.of(left.trail()))));
    }

    private static Assignment attempt(
            String instanceId, long startedAt, String flow, String step, int number, Route route) {
        return new Assignment(
                instanceId,
                startedAt,
                flow,
                step,
                null,
                null,
                number,
                false,
                route,
                null,
                null,
                true,
                null,
                Map.of(),
                GrantList.Allowance.NONE);
    }

    /** Takes that back if the instance was erased meanwhile. */
    public static Decision<Boolean> followErasure(Facts facts, Assignment attempt) {
        String id = attempt.instanceId();
        return facts.get(new Read.FinishedHead(id)).isPresent()
                        || InstanceDecisions.find(facts, id).isPresent()
                ? new Decision.Answer<>(false)
                : new Decision.Commit<>(
                        UnitOfWork.builder(attempt.flow(), facts.now())
                                .instance(new InstanceChange.Erase(id))
                                .build(),
                        true);
    }

    private static Entry entryOf(Assignment attempt, Outcome outcome) {
        String key = attempt.idempotencyKey();
        return switch (outcome) {
            case Outcome.Success success ->
                new StepEntry.AttemptLate(
                        attempt.step(),
                        attempt.attempt(),
                        key,
                        "succeeded",
                        attempt.keepsResult() ? RawJson.unlessNull(success.result()) : null,
                        RawJson.of(success.variables().set()),
                        null,
                        null);
            case Outcome.Raised raised ->
                unsuccessful(attempt, "raised", Rejections.brief(raised.code()), raised.message());
            case Outcome.Failure failure -> unsuccessful(attempt, "failed", null, failure.message());
            case Outcome.Fatal fatal -> unsuccessful(attempt, "failed", null, fatal.message());
            case Outcome.LeaseExpired expired ->
                throw new IllegalArgumentException("An expired lease is no handler's outcome");
        };
    }

    private static Entry unsuccessful(Assignment attempt, String outcome, @Nullable String error, String message) {
        return new StepEntry.AttemptLate(
                attempt.step(),
                attempt.attempt(),
                attempt.idempotencyKey(),
                outcome,
                null,
                null,
                error,
                Rejections.brief(message));
    }
}
