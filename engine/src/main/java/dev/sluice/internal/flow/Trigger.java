package dev.sluice.internal.flow;

import dev.sluice.internal.expression.Schedule;
import dev.sluice.internal.expression.Value;
import org.jspecify.annotations.Nullable;

/** Something that starts instances. */
public sealed interface Trigger {
    String id();

    /** The first step of its instances, if that is not the flow's. */
    @Nullable
    String start();

    record OnEvent(
            String id,
            @Nullable String start,
            String event,
            @Nullable Value when,
            @Nullable Value businessKey,
            WhenStopped whenStopped)
            implements Trigger {}

    record OnSchedule(String id, @Nullable String start, Schedule schedule, Missed missed) implements Trigger {}

    enum WhenStopped {
        HOLD,
        DEAD_LETTER,
        DROP
    }

    enum Missed {
        SKIP,
        LAST,
        ALL
    }
}
