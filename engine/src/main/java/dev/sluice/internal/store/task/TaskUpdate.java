package dev.sluice.internal.store.task;

import org.jspecify.annotations.Nullable;

/** Replaces a task's content and, unless it is null, its state. Its branches stay. Does nothing if the task is gone. */
public record TaskUpdate(
        String id, TaskContent content, @Nullable TaskState state) {}
