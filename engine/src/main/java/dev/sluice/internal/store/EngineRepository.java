package dev.sluice.internal.store;

import dev.sluice.internal.store.query.QueryRepository;
import dev.sluice.internal.store.row.SchemaVersion;
import dev.sluice.internal.store.row.StoreException;
import dev.sluice.internal.store.shared.JoinedTransaction;
import dev.sluice.internal.store.shared.StepTransaction;
import dev.sluice.internal.store.unit.CommandRepository;

/** All that the engine asks of a store. Any method may throw {@link StoreException}. */
public interface EngineRepository extends CommandRepository, QueryRepository, AutoCloseable {
    /**
     * Creates the schema at the newest format, or adds what it lacks and leaves its format. Safe on several nodes at once;
     * refuses a store that needs a later release.
     */
    void ensureIndexes();

    /** Whether any release has created its schema. It changes nothing. */
    default boolean exists() {
        return !findSchemaVersion().equals(SchemaVersion.EMPTY);
    }

    /**
     * Raises the format to the newest. Once this returns, a node of an earlier release can neither start, commit, claim
     * nor keep a lease. Safe to repeat, and while other nodes work.
     */
    void finishUpgrade();

    /** How many transactions are worth running side by side. */
    int writers();

    /** Whether no other process can have the store open, so that leases found at start-up are dead ones. */
    boolean isExclusive();

    /** The database's own clock, which all nodes share. */
    long currentTimeMillis();

    /** The type through which an application writes to this database. */
    Class<? extends AutoCloseable> transactionType();

    /** Joins the transaction of a connection or a session, or says why it cannot. */
    JoinedTransaction join(AutoCloseable transaction);

    /** Begins a transaction for a handler, or says why it cannot. */
    StepTransaction beginStep(StepTransaction.Terms terms);

    /** Tells other nodes, at no fixed time and perhaps never, that work is due. Must not block. */
    default void hintDueWork() {}

    /** Has {@code listener} called on other nodes' hints. */
    default void onDueWorkHint(Runnable listener) {}

    @Override
    void close();
}
