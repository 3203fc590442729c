package dev.sluice.internal.store.commit;

/** One database transaction: {@link #lock}, then, unless every guard failed, {@link #write} and {@link #commit}. */
public interface StoreTransaction extends AutoCloseable {
    /**
     * Reads the rows. If another transaction changes one of them before this one ends, one of the two must wait or fail
     * with {@code CONTENTION}. That also goes for a fence, or a document to be put, that does not exist yet. For all but
     * shared flows, a conflict on writing is enough.
     */
    GuardedRows lock(GuardKeys keys);

    /** Returns once the database has taken every write, so that only {@link #commit} can leave the outcome unknown. */
    void write(Changes changes);

    /** Returns once the writes are durable. */
    void commit();

    /** Does both, in one round trip where the database allows that. */
    default void writeAndCommit(Changes changes) {
        write(changes);
        commit();
    }

    /** Rolls back what was not committed. Never throws. */
    @Override
    void close();
}
