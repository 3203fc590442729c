package dev.sluice.internal.flow;

import dev.sluice.internal.expression.Schedule;
import dev.sluice.internal.expression.Value;
import org.jspecify.annotations.Nullable;

/** Something that starts instances. */
public sealed interface Trigger {
    String id();

    record OnEvent(
            String id,
            String event,
            @Nullable Value when,
            @Nullable Value businessKey,
            WhenStopped whenStopped) implements Trigger {}

    record OnCron(String id, Schedule schedule, Missed missed) implements Trigger {}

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
