package dev.sluice.internal.store.commit;

import dev.sluice.internal.store.row.StoreException;
import dev.sluice.internal.store.shared.StepTransaction;

/** What a store supplies for a {@link StepTransaction}, whose methods of the same names these are. */
public interface HandlersPart extends AutoCloseable {
    AutoCloseable handle();

    default void checkWrites() {}

    /**
     * Goes on with one try at the step's part. Closing the result takes back only that part. If the database could not keep
     * the handler's writes through an earlier try, this throws {@link #lost}.
     */
    StoreTransaction resume();

    default boolean isClash(Throwable failure) {
        return false;
    }

    void abort();

    @Override
    void close();

    static StoreException lost() {
        return new StoreException(
                StoreException.Kind.UNAVAILABLE, "The database gave up the transaction, as another came first", null);
    }
}
