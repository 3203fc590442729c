package dev.sluice.internal.store.shared;

import dev.sluice.internal.store.unit.CommitResult;
import dev.sluice.internal.store.unit.UnitOfWork;

/** A transaction in which a handler writes first, and then its step. */
public interface StepTransaction extends AutoCloseable {
    /**
     * What a node asks of them.
     *
     * @param type of what the handler writes through
     * @param mostOpen how many the node has open at once, at most
     * @param idleMillis how long one may stand idle before its node is taken for dead
     */
    record Terms(Class<?> type, int mostOpen, long idleMillis) {}

    /** The connection or the session. */
    AutoCloseable handle();

    /** Throws unless the handler has left the transaction fit to be committed. */
    void checkWrites();

    /**
     * After a {@code Conflict} the handler's writes stand, and it may be called again. After {@code Failed} they are lost,
     * unless the cause says that the outcome is unknown.
     */
    CommitResult commit(UnitOfWork unit);

    /** Whether the handler has failed only because the database let another transaction go first. */
    boolean isClash(Throwable failure);

    /** Rolls back while the handler may still be using it, from another thread. It is still to be closed. */
    void abort();

    /** Rolls back what was not committed. Never throws. */
    @Override
    void close();
}
