package dev.sluice.internal.store.task;

import org.jspecify.annotations.Nullable;

/** The part of a task that claims and leases change. {@code token} and {@code owner} are set while it is locked. */
public record TaskState(
        TaskStatus status,
        long dueAt,
        @Nullable String token,
        @Nullable String owner) {
    public static TaskState of(TaskStatus status, long dueAt) {
        return new TaskState(status, dueAt, null, null);
    }

    public static TaskState locked(long until, String token, String owner) {
        return new TaskState(TaskStatus.LOCKED, until, token, owner);
    }

    /** Whether it could be claimed now, were it not for a stop or a pause. */
    public boolean isReady(long now) {
        return status == TaskStatus.PAUSED || (status == TaskStatus.PENDING && dueAt <= now);
    }
}
