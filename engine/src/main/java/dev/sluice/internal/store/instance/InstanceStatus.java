package dev.sluice.internal.store.instance;

/** An instance's state as stored. */
public enum InstanceStatus {
    ACTIVE,
    PAUSED,
    /** Cancelled, with its tasks yet to be removed. */
    CANCELLING,
    COMPLETED,
    CANCELLED,
    FAILED;

    public InstanceTable table() {
        return this == ACTIVE || this == PAUSED || this == CANCELLING ? InstanceTable.LIVE : InstanceTable.FINISHED;
    }
}
