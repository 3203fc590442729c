package dev.sluice.internal.store.task;

/** Stored by name. */
public enum TaskStatus {
    /** Can be claimed from {@code dueAt}. */
    PENDING,
    /** Leased until {@code dueAt}. */
    LOCKED,
    AWAITING_BRANCHES,
    /** Has an open incident. */
    FAILED,
    /** Was claimed while its instance was paused; resuming makes it pending. */
    PAUSED,
    /** Ended from outside, never claimed. */
    WAITING
}
