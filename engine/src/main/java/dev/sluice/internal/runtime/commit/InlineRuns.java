package dev.sluice.internal.runtime.commit;

import dev.sluice.internal.decision.Assignment;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.decision.Outcome;
import dev.sluice.internal.runtime.support.Room;
import dev.sluice.internal.runtime.support.Rooms;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The inline handlers that one request has run, through all its rounds. */
public final class InlineRuns implements AutoCloseable {
    /** Who runs handlers. */
    public interface Runner {
        /** {@code room} comes to cover the outcome. Null if the handler turns out to need a task of its own. */
        @Nullable
        Outcome run(Assignment attempt, Room.Hold room);

        void recordLate(Assignment attempt, Outcome outcome);
    }

    private final Runner runner;
    private final Room attempts;
    private final Room.Hold room;
    private final Map<String, Outcome> outcomes;
    /** Those whose outcomes no commit may have had. */
    private final Map<String, Assignment> notTaken = new LinkedHashMap<>();

    private boolean areAllowed;

    InlineRuns(Runner runner, Rooms rooms, Facts.Memory memory, boolean areAllowed) {
        this.runner = runner;
        this.attempts = rooms.attempts;
        this.room = rooms.outcomes.hold();
        this.outcomes = memory.inlineOutcomes;
        this.areAllowed = areAllowed;
    }

    boolean areAllowed() {
        return areAllowed;
    }

    /**
     * A handler may hang, so the facts move to the room of attempts, and {@code letGo} gives up all else. If there is no
     * room it gives false, and from then on inline steps wait as other tasks do.
     */
    boolean run(Assignment attempt, Facts facts, Runnable letGo) {
        try (Room.Hold held = attempts.hold()) {
            if (!held.tryCover(attempt.flow(), facts.bytes())) {
                areAllowed = false;
                return false;
            }
            letGo.run();
            String name = attempt.visitName();
            Outcome outcome = outcomes.containsKey(name) ? null : runner.run(attempt, room);
            if (outcome != null) {
                outcomes.put(name, outcome);
                notTaken.put(name, attempt.withoutData());
            }
            return outcomes.containsKey(name);
        }
    }

    void mayBeCommitted(Facts facts) {
        facts.outcomesTaken().forEach(notTaken::remove);
    }

    /** Puts the outcomes that no commit has taken into history. */
    @Override
    public void close() {
        room.close();
        notTaken.forEach((name, attempt) ->
                Optional.ofNullable(outcomes.get(name)).ifPresent(outcome -> runner.recordLate(attempt, outcome)));
    }
}
