package dev.sluice.internal.runtime.handler;

import dev.sluice.internal.decision.Assignment;
import dev.sluice.internal.runtime.handler.TransactionListeners.Ending;
import dev.sluice.internal.runtime.support.NodeBase;
import dev.sluice.internal.store.row.StoreException;
import dev.sluice.internal.store.shared.StepTransaction;
import dev.sluice.internal.store.unit.CommitResult;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The transaction that one run of a handler may ask for. With a time limit, the handler has a thread of its own, and may
 * still be running when this is closed.
 */
final class StepWrites implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(StepWrites.class);

    private final NodeBase node;
    private final String handler;

    /** Null for an inline step, which cannot have one. */
    private final @Nullable Semaphore places;

    private final BooleanSupplier mayBegin;
    private final Lock opening = new ReentrantLock();
    private final List<Consumer<Ending>> listeners = new CopyOnWriteArrayList<>();

    private volatile boolean wasAskedFor;
    private volatile boolean hasClashed;
    private volatile Ending ending = Ending.ROLLED_BACK;

    private @Nullable StepTransaction transaction;
    private @Nullable Object lent;
    private boolean hasHandlerEnded;
    private boolean isClosed;

    StepWrites(NodeBase node, Assignment attempt, @Nullable Semaphore places, BooleanSupplier mayBegin) {
        this.mayBegin = mayBegin;
        this.node = node;
        this.handler = Objects.requireNonNullElse(attempt.channel(), "");
        this.places = places;
    }

    boolean wasAskedFor() {
        return wasAskedFor;
    }

    /** Whether the handler has failed through no fault of its own. */
    boolean hasClashed() {
        return hasClashed;
    }

    void listen(Consumer<Ending> listener) {
        listeners.add(listener);
    }

    <T> T open(Class<T> type) {
        wasAskedFor = true;
        node.settings.neverInline.add(handler);
        if (places == null) {
            hasClashed = true;
            throw new IllegalStateException("An inline step has no transaction, so it is run again as a task");
        }
        opening.lock();
        try {
            return type.cast(lent != null ? lent : begin(type, places));
        } finally {
            opening.unlock();
        }
    }

    /** Runs the handler. It fails if its writes cannot be committed. */
    @Nullable
    Object around(Callable<@Nullable Object> work) throws Exception {
        try {
            Object result = work.call();
            StepTransaction own = wasAskedFor ? stillOpen() : null;
            if (own != null) {
                own.checkWrites();
            }
            return result;
        } catch (Exception e) {
            StepTransaction own = current();
            hasClashed |= own != null && own.isClash(e);
            throw e;
        } finally {
            StepTransaction abandoned = endHandler();
            if (abandoned != null) {
                abandoned.close();
            }
        }
    }

    CommitResult commit(UnitOfWork unit) {
        CommitResult result = stillOpen().commit(unit);
        if (result instanceof CommitResult.Committed) {
            ending = Ending.COMMITTED;
        } else if (result instanceof CommitResult.Failed(StoreException cause)
                && cause.kind() == StoreException.Kind.OUTCOME_UNKNOWN) {
            ending = Ending.UNKNOWN;
        }
        return result;
    }

    Ending ending() {
        return ending;
    }

    /** Rolls back what was not committed. */
    @Override
    public void close() {
        StepTransaction own;
        boolean isInUse;
        synchronized (this) {
            isClosed = true;
            own = transaction;
            isInUse = !hasHandlerEnded;
        }
        if (own == null) {
            return;
        }
        try {
            if (isInUse) {
                own.abort();
            } else {
                own.close();
            }
        } finally {
            Objects.requireNonNull(places).release();
        }
        listeners.forEach(this::tell);
    }

    private Object begin(Class<?> type, Semaphore from) {
        boolean hasWaited;
        try {
            // With a timeout, it does not pass those who wait.
            hasWaited = !from.tryAcquire(0, TimeUnit.SECONDS);
            if (hasWaited) {
                from.acquire();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("The handler was interrupted while it waited for its transaction", e);
        }
        StepTransaction begun = null;
        try {
            if (hasWaited && !mayBegin.getAsBoolean()) {
                hasClashed = true;
                throw new IllegalStateException("The flow was stopped while the handler waited for its transaction");
            }
            begun = node.store.beginStep(
                    new StepTransaction.Terms(type, node.settings.stepTransactions, node.settings.lease.toMillis()));
            Object handle = Lent.as(type, begun.handle(), this::isOver);
            keep(begun, handle);
            return handle;
        } catch (RuntimeException e) {
            hasClashed |= e instanceof StoreException;
            if (begun != null) {
                begun.close();
            }
            from.release();
            throw e;
        }
    }

    private synchronized void keep(StepTransaction begun, Object handle) {
        if (isOver()) {
            throw over();
        }
        transaction = begun;
        lent = handle;
    }

    private synchronized boolean isOver() {
        return isClosed || hasHandlerEnded;
    }

    private synchronized @Nullable StepTransaction current() {
        return transaction;
    }

    private synchronized StepTransaction stillOpen() {
        if (isClosed || transaction == null) {
            throw over();
        }
        return transaction;
    }

    /** Gives the transaction if it was left for the handler's thread to close. */
    private synchronized @Nullable StepTransaction endHandler() {
        hasHandlerEnded = true;
        return isClosed ? transaction : null;
    }

    private void tell(Consumer<Ending> listener) {
        try {
            listener.accept(ending);
        } catch (RuntimeException e) {
            LOG.warn(
                    "What was to follow the transaction of the handler {} threw {}",
                    handler,
                    e.getClass().getName());
            LOG.debug("It threw", e);
        }
    }

    private static IllegalStateException over() {
        return new IllegalStateException("The step's transaction could not be begun, or its attempt is over");
    }
}
