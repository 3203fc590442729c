package dev.sluice.internal.history;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeName;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What happened at one step. {@code catchId} is null for the step's own time or event. */
public sealed interface StepEntry extends Entry {
    @Override
    String step();

    @JsonTypeName("step.finished")
    record Finished(String step, @Nullable Long tookMillis) implements StepEntry {}

    @JsonTypeName("step.interrupted")
    record Interrupted(
            String step,
            String cause,
            @JsonProperty("catch") @Nullable String catchId,
            @Nullable Long tookMillis) implements StepEntry {}

    /** An operator has sent the path elsewhere. */
    @JsonTypeName("step.moved")
    record Moved(String step, String to) implements StepEntry {}

    @JsonTypeName("step.skipped")
    record Skipped(String step) implements StepEntry {}

    @JsonTypeName("step.recomputed")
    record Recomputed(String step) implements StepEntry {}

    /** {@code which} is the index of the case, or {@code default}. */
    @JsonTypeName("choice.resolved")
    record ChoiceResolved(
            String step,
            @JsonProperty("case") Object which,
            @Nullable String name,
            String next) implements StepEntry {}

    /** {@code rules} has the indexes of those that matched, and {@code chosen} the one that won by its priority. */
    @JsonTypeName("decision.made")
    record DecisionMade(
            String step,
            List<Integer> rules,
            @Nullable List<String> names,
            @Nullable Integer chosen) implements StepEntry {}

    /** The first steps of the branches that run, if any has a condition. */
    @JsonTypeName("fork.resolved")
    record ForkResolved(String step, List<String> branches) implements StepEntry {}

    @JsonTypeName("attempt.failed")
    record AttemptFailed(String step, int attempt, String message) implements StepEntry {}

    /** The outcome of an attempt that its step no longer took. */
    @JsonTypeName("attempt.late")
    record AttemptLate(
            String step,
            int attempt,
            String idempotencyKey,
            String outcome,
            @Nullable RawJson result,
            @Nullable Map<String, RawJson> set,
            @Nullable String error,
            @Nullable String message)
            implements StepEntry {}

    /** {@code at} and {@code catchId} are given if it is not the step itself that caught it. An item's that is collected has no catch. */
    @JsonTypeName("error.caught")
    record ErrorCaught(
            String step,
            String error,
            String message,
            @Nullable String at,
            @JsonProperty("catch") @Nullable String catchId)
            implements StepEntry {}

    /** By a {@code raise} step, or out of a child whose call propagates. */
    @JsonTypeName("error.raised")
    record ErrorRaised(String step, String error) implements StepEntry {}

    @JsonTypeName("condition.met")
    record ConditionMet(String step, @JsonProperty("catch") String catchId) implements StepEntry {}

    /** The visit is on record, for an {@code undo} step to take back. */
    @JsonTypeName("step.undoable")
    record Undoable(String step, String idempotencyKey, boolean inDoubt) implements StepEntry {}

    /** The step was interrupted while a handler or a worker had it. */
    @JsonTypeName("undo.awaiting")
    record UndoAwaiting(String step, String idempotencyKey) implements StepEntry {}

    @JsonTypeName("undo.started")
    record UndoStarted(String step, String with, String idempotencyKey, boolean inDoubt) implements StepEntry {}

    @JsonTypeName("step.undone")
    record Undone(String step, String with, String idempotencyKey, boolean inDoubt) implements StepEntry {}

    @JsonTypeName("event.received")
    record EventReceived(
            String step,
            String id,
            String type,
            @Nullable String key,
            @JsonProperty("catch") @Nullable String catchId,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean broadcast)
            implements StepEntry {}

    @JsonTypeName("event.emitted")
    record EventEmitted(
            String step,
            String id,
            String type,
            @Nullable String key,
            RawJson data,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean broadcast)
            implements StepEntry {
        @Override
        public long carriedChars() {
            return RawJson.lengthOf(data);
        }
    }

    @JsonTypeName("timer.fired")
    record TimerFired(
            String step, @JsonProperty("catch") @Nullable String catchId, String dueAt) implements StepEntry {}

    @JsonTypeName("timer.retimed")
    record TimerRetimed(
            String step, @JsonProperty("catch") @Nullable String catchId, String from, String to)
            implements StepEntry {}

    @JsonTypeName("timer.moved")
    record TimerMoved(
            String step, @JsonProperty("catch") @Nullable String catchId, String from, String to)
            implements StepEntry {}

    @JsonTypeName("task.claimed")
    record TaskClaimed(String step, String assignee) implements StepEntry {}

    @JsonTypeName("task.unclaimed")
    record TaskUnclaimed(String step, @Nullable String assignee) implements StepEntry {}

    @JsonTypeName("incident.opened")
    record IncidentOpened(
            String step,
            String incident,
            String message,
            @Nullable String error) implements StepEntry {}

    @JsonTypeName("incident.resolved")
    record IncidentResolved(String step, String incident) implements StepEntry {}
}
