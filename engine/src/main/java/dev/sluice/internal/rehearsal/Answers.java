package dev.sluice.internal.rehearsal;

import dev.sluice.Rehearsal;
import dev.sluice.internal.decision.Outcome;
import dev.sluice.internal.flow.Action;
import dev.sluice.internal.flow.Step;
import dev.sluice.internal.history.Input;
import dev.sluice.internal.history.StepEntry;
import dev.sluice.internal.instance.InstanceEdit;
import dev.sluice.internal.instance.OpenVisit;
import dev.sluice.internal.replay.ReplayedInput;
import java.util.Objects;
import java.util.Optional;

/** Gives one stay of a rerun what came back to the original's, each after the time that it really took. */
final class Answers {
    private final Stay stay;
    private final Script script;
    private final boolean keepsResult;
    private final long asOf;
    private int given;

    Answers(Stay stay, Step step, Script script, long asOf) {
        this.stay = stay;
        this.script = script;
        this.keepsResult = step.action() instanceof Action.Producing producing && producing.result() != null;
        this.asOf = asOf;
    }

    /** When the next comes, or else the record ends. Empty while the stay waits for its incident to be retried. */
    Optional<Moment> nextMoment() {
        Stay real = stay.original;
        if (!script.requests.contains(stay.request)) {
            return Optional.of(Moment.endOf(stay.readyAt));
        } else if (given < script.answers.size()) {
            Script.Answer next = script.answers.get(given);
            return stay.hasIncident && !next.endsIncident()
                    ? Optional.empty()
                    : Optional.of(
                            stay.readyAt == next.readyAt()
                                    ? next.at()
                                    : Moment.of(
                                            stay.readyAt + next.at().time() - next.readyAt(),
                                            next.at().order()));
        }
        // For as long as the original waited in vain, it is known that nothing came.
        long until =
                script.lateSuccess != null ? script.lateSuccessAt : real.ended == null ? asOf : real.ended.latest();
        return stay.hasIncident
                ? Optional.empty()
                : Optional.of(Moment.endOf(stay.readyAt + (hasLastAttemptOpen() ? until - real.readyAt : 0)));
    }

    /** Gives why there is none, if so. */
    Optional<Rehearsal.Reason> giveNext(InstanceEdit edit, OpenVisit visit) {
        if (!script.requests.contains(stay.request)) {
            return Optional.of(Rehearsal.Reason.NOT_RECORDED);
        } else if (given == script.answers.size()) {
            return script.lateSuccess != null
                    ? settle(edit, visit, script.lateSuccess)
                    : Optional.of(
                            stay.original.ended == null ? Rehearsal.Reason.NOT_YET : Rehearsal.Reason.NOT_RECORDED);
        }
        ReplayedInput input = script.answers.get(given++).input();
        switch (input.entry()) {
            case StepEntry.IncidentOpened fault -> edit.incidents().open(visit, fault.message());
            // It passed a limit, and is not on record.
            case Input.Succeeded success
            when !input.had(StepEntry.Finished.class) -> edit.incidents().open(visit, null);
            case Input.Offered offered -> input.applyTo(edit, (path, isLate) -> visit);
            case Input.Proceeded proceeded -> input.applyTo(edit, (path, isLate) -> visit);
            default -> {
                return settle(edit, visit, input.outcome());
            }
        }
        return Optional.empty();
    }

    private Optional<Rehearsal.Reason> settle(InstanceEdit edit, OpenVisit visit, Outcome outcome) {
        // A result that nothing kept may have been too large to record, or never read.
        boolean lacksResult = keepsResult
                && !script.keepsResult
                && outcome instanceof Outcome.Success success
                && success.result().equals("null");
        Long limit = stay.timeLimitMillis;
        boolean limitMayMatter = !Objects.equals(limit, stay.original.timeLimitMillis)
                && (outcome instanceof Outcome.Failure || (limit != null && edit.now() - stay.readyAt >= limit));
        if (lacksResult || limitMayMatter) {
            return Optional.of(Rehearsal.Reason.NOT_RECORDED);
        }
        edit.incidents().resolve(visit);
        ReplayedInput.settle(edit, visit, outcome);
        return Optional.empty();
    }

    /** Whether an attempt followed the original's last answer. */
    private boolean hasLastAttemptOpen() {
        return script.answers.isEmpty()
                || stay.original.ended == null
                || stay.original.ended.compareTo(script.answers.getLast().at()) > 0;
    }
}
