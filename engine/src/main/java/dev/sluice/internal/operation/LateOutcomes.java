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
import dev.sluice.internal.rollout.UpToDate;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.unit.Guard;
import dev.sluice.internal.store.unit.InstanceChange;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.time.Duration;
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
