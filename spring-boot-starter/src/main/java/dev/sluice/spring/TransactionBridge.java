package dev.sluice.spring;

import dev.sluice.Handler;
import dev.sluice.TaskContext;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How Spring's transactions on one kind of database meet the store's. */
interface TransactionBridge {
    /** What the store can join of the transaction that is open on this thread, if that is on its database. */
    Optional<AutoCloseable> current();

    /** Runs the handler so that Spring's templates and repositories write in its step's transaction. */
    @Nullable
    Object inStep(TaskContext task, Handler handler) throws Exception;
}
