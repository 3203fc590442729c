package dev.sluice;

import org.jspecify.annotations.Nullable;

/** The code behind {@code task} steps. It may run more than once for one visit: see {@link TaskContext#idempotencyKey}. */
@FunctionalInterface
public interface Handler {
    /**
     * Does the work, on a thread that may block, and returns what the step's {@code result} gets. A {@link BusinessError}
     * goes to the step's catches; anything else thrown is a failed attempt, whose changes to variables are dropped.
     */
    @Nullable
    Object handle(TaskContext task) throws Exception;
}
