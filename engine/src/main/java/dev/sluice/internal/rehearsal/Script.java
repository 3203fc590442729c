package dev.sluice.internal.rehearsal;

import dev.sluice.internal.decision.Outcome;
import dev.sluice.internal.replay.ReplayedInput;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What is on record of one stay of the original run. */
final class Script {
    /**
     * Something that came back from whoever had the step: an outcome, a child's signal, or a fault that opened an incident.
     *
     * @param readyAt when the attempt could begin
     * @param endsIncident it was taken although the step had an incident
     */
    record Answer(ReplayedInput input, Moment at, long readyAt, boolean endsIncident) {}

    final List<Answer> answers = new ArrayList<>();
    final Set<Object> requests = new HashSet<>();

    /** All that the engine had to do, with the moments at which it did. */
    final Map<Stay.Due, List<Moment>> due = new HashMap<>();

    /** The outcome of an attempt that succeeded after its step was interrupted. */
    Outcome.@Nullable Success lateSuccess;

    long lateSuccessAt;
    boolean keepsResult;

    void done(Stay stay, Stay.Due.Kind kind, Moment at) {
        stay.due(kind).ifPresent(done -> {
            stay.due.remove(done);
            due.computeIfAbsent(done, first -> new ArrayList<>()).add(at);
        });
    }
}
