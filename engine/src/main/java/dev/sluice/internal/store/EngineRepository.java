package dev.sluice.internal.store;

/** All that the engine asks of a store. Any method may throw {@link StoreException}. */
public interface EngineRepository extends CommandRepository, QueryRepository, AutoCloseable {
    /** Creates or migrates the schema. Safe on several nodes at once; refuses a store that needs a later release. */
    void ensureIndexes();

    /** How many transactions are worth running side by side. */
    int writers();

    /** Whether no other process can have the store open, so that leases found at start-up are dead ones. */
    boolean isExclusive();

    /** The database's own clock, which all nodes share. */
    long currentTimeMillis();

    /** Tells other nodes, at no fixed time and perhaps never, that work is due. Must not block. */
    default void hintDueWork() {}

    /** Has {@code listener} called on other nodes' hints. */
    default void onDueWorkHint(Runnable listener) {}

    @Override
    void close();
}
