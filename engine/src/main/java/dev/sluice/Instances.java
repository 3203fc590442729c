package dev.sluice;

import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Starting, finding and repairing instances. Pausing, resuming or cancelling one that has finished changes nothing. */
public interface Instances {
    default Instance start(String flow, Map<String, ? extends @Nullable Object> variables) {
        return start(NewInstance.of(flow).variables(variables)).instance();
    }

    Started start(NewInstance request);

    /** The instance, and whether it was {@code created} or its id had been used by this flow before. */
    record Started(Instance instance, boolean created) {}

    /** Live or finished. */
    Instance get(String id);

    /**
     * Gives the instance once it has ended, on whichever node, or as it is when that much real time has passed: its
     * {@code endedAt} tells which. If the thread is interrupted or this node closes first, that is {@code UNAVAILABLE}.
     */
    default Instance await(String id, Duration atMost) {
        throw new UnsupportedOperationException("Only a node can wait for an instance");
    }

    /** Newest first, finished ones too. */
    InstanceQuery query();

    /** All of it, oldest first. */
    List<HistoryEvent> history(String id);

    Page<HistoryEvent> history(String id, int limit, @Nullable String cursor);

    Instance changeVariables(String id, Map<String, ? extends @Nullable Object> set, Collection<String> unset);

    /** Refused as {@code STALE} if a variable is not as the change expects. */
    default Instance changeVariables(String id, VariableChange change) {
        throw new UnsupportedOperationException("Changing variables with a precondition");
    }

    /** Holds the instance as stopping its flow would. */
    Instance pause(String id);

    Instance resume(String id);

    /** Ends the instance and, soon after, those that it called. */
    Instance cancel(String id);

    /**
     * Interrupts what the instance is doing and takes back what it has done, by its steps' {@code undo}. It stays active
     * until that is done, and then ends as cancelled.
     */
    default Instance cancelAndUndo(String id) {
        throw new UnsupportedOperationException("cancelAndUndo");
    }

    /** Moves an instance that has only one wait. */
    default Instance move(String id, String to) {
        return move(id, null, to, Map.of());
    }

    /**
     * Ends a wait, with its incident, sets the variables and enters {@code to}, all in one commit. The step that is left is
     * undone only if it is in doubt. A move after which a join could not continue is refused.
     *
     * @param from a step, or a {@linkplain Wait#id wait's id}; null if there is only one wait
     */
    default Instance move(
            String id, @Nullable String from, String to, Map<String, ? extends @Nullable Object> variables) {
        throw new UnsupportedOperationException("Moving an instance");
    }

    /** Moves the instance from {@code step} to that step's {@code next}. The variables may hold its result. */
    default Instance skip(String id, @Nullable String step, Map<String, ? extends @Nullable Object> variables) {
        throw new UnsupportedOperationException("Skipping a step");
    }

    /** Gives a new instance on the current version, with the business key and the first variables of one that has ended. */
    default Instance restart(String id) {
        return restart(id, null);
    }

    /** With {@code at}, the new one starts at that step, with the variables that the old one last had on reaching it. */
    default Instance restart(String id, @Nullable String at) {
        throw new UnsupportedOperationException("Restarting an instance");
    }

    /** Cancels the instance and erases it, with its history. */
    void delete(String id);

    /** Moves a waiting timer, which re-timing then leaves alone. */
    Instance moveTimer(String id, String timerId, Instant dueAt);

    /** Moves it only if it is still due at {@code from}, and is otherwise refused as {@code STALE}. */
    default Instance moveTimer(String id, String timerId, Instant from, Instant dueAt) {
        throw new UnsupportedOperationException("Moving a timer with a precondition");
    }
}
