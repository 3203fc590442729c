package dev.sluice.internal.runtime.throttle;

import dev.sluice.internal.store.task.TaskRow;
import java.util.List;

/**
 * What a claim came to.
 *
 * @param againAt when the throttle's rate next allows one, if that is what held it back; otherwise the end of time
 */
public record Claimed(List<TaskRow> tasks, Hindrance hindrance, long againAt) {
    /** Why it got fewer than it asked for, though there may be more. */
    public enum Hindrance {
        NONE,
        /** What the throttle has left is kept for other queues. */
        OTHERS_FIRST,
        /** The throttle has nothing left. */
        SPENT
    }

    public static Claimed of(List<TaskRow> tasks) {
        return new Claimed(tasks, Hindrance.NONE, Long.MAX_VALUE);
    }

    public boolean isHeldBack() {
        return hindrance != Hindrance.NONE;
    }
}
