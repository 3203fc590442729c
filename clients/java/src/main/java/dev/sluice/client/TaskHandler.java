package dev.sluice.client;

import org.jspecify.annotations.Nullable;

/** The code behind the {@code external} steps of a topic. It may run more than once: see {@link Task#idempotencyKey}. */
@FunctionalInterface
public interface TaskHandler {
    /**
     * Does the work, on a virtual thread of its own, and returns the variables to complete with: a map, a record or null.
     * A {@link dev.sluice.BusinessError} goes to the step's catches, and anything else thrown is a failed attempt.
     */
    @Nullable
    Object handle(Task task) throws Exception;
}
