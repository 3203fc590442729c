package dev.sluice.internal.store.memory;

/** A transaction that the in-memory store can share, such as a connection that the test kit watches. It is also closeable. */
public interface Staging {
    Staged staged();

    /** Commits what is staged, and whatever else the transaction holds. */
    void commitAll();
}
