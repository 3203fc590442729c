package dev.sluice.internal.runtime.throttle;

import dev.sluice.internal.store.task.TaskRow;
import java.util.List;

/**
 * What a claim came to.
 *
 * @param isHeldBack a throttle gave it fewer than it asked for, and there may be more
 * @param againAt when the throttle's rate next allows one, if that is what held it back; otherwise the end of time
 */
public record Claimed(List<TaskRow> tasks, boolean isHeldBack, long againAt) {
    public static Claimed of(List<TaskRow> tasks) {
        return new Claimed(tasks, false, Long.MAX_VALUE);
    }
}
