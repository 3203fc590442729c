package dev.sluice.internal.store.task;

/** What a task row stands for. Stored by name. */
public enum TaskKind {
    /** A path about to enter a step: held by a stop or pause, yielding to others, or failed there. */
    ENTRY(TaskTable.EXECUTABLE),
    /** A {@code task} or {@code http} step. */
    HANDLER(TaskTable.EXECUTABLE),
    TIMER(TaskTable.EXECUTABLE),
    JOIN(TaskTable.EXECUTABLE),
    /** The earliest timer among another task's catches. */
    ALARM(TaskTable.EXECUTABLE),
    /** The engine's own work, which belongs to no instance. */
    CHORE(TaskTable.EXECUTABLE),
    WORKER(TaskTable.EXTERNAL),
    PERSON(TaskTable.EXTERNAL),
    RECEIVE(TaskTable.EXTERNAL),
    CALL(TaskTable.EXTERNAL),
    /** A scope, one of its items, the undoing of one visit, or the flow with its catches. */
    SCOPE(TaskTable.EXTERNAL),
    /** A wait that its step ends by rules of its own. */
    STEP(TaskTable.EXTERNAL),
    /** One event that another task waits for, in its mailbox's queue. */
    SUBSCRIPTION(TaskTable.EXTERNAL);

    private final TaskTable table;

    TaskKind(TaskTable table) {
        this.table = table;
    }

    /** Whether a worker or a person completes it. */
    public boolean isAnsweredFromOutside() {
        return this == WORKER || this == PERSON;
    }

    /** Whether a lease on it stands for an attempt. */
    public boolean isLeasedForAttempts() {
        return this == HANDLER || this == WORKER;
    }

    public TaskTable table() {
        return table;
    }
}
