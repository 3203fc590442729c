package dev.sluice.internal.store.task;

import org.jspecify.annotations.Nullable;

/**
 * The part of a task that only units of work change.
 *
 * @param revision raised by each of them
 * @param step set on the one task that stands for a visit of that step
 */
public record TaskContent(
        long revision,
        String queue,
        @Nullable String step,
        @Nullable String topic,
        @Nullable String assignee,
        String body) {}
