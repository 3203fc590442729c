package dev.sluice.internal.runtime.handler;

import java.util.function.Consumer;

/** What the Spring starter needs of a {@code TaskContext} besides. */
public interface TransactionListeners {
    /** What became of a step's transaction. */
    enum Ending {
        COMMITTED,
        ROLLED_BACK,
        UNKNOWN
    }

    void afterTransaction(Consumer<Ending> listener);
}
