package dev.sluice.internal.store.memory;

import dev.sluice.internal.store.commit.Changes;
import dev.sluice.internal.store.commit.GuardKeys;
import dev.sluice.internal.store.commit.GuardedRows;
import dev.sluice.internal.store.commit.HandlersPart;
import dev.sluice.internal.store.commit.StoreTransaction;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A handler's transaction in another database, which is committed as soon as the step is. No crash can come between. */
final class MemoryHandlersPart implements HandlersPart {
    private static final Logger LOG = LoggerFactory.getLogger(MemoryHandlersPart.class);

    private final Staging lent;
    private final Supplier<StoreTransaction> begin;

    MemoryHandlersPart(Staging lent, Supplier<StoreTransaction> begin) {
        this.lent = lent;
        this.begin = begin;
    }

    @Override
    public AutoCloseable handle() {
        return (AutoCloseable) lent;
    }

    @Override
    public StoreTransaction resume() {
        StoreTransaction step = begin.get();
        return new StoreTransaction() {
            @Override
            public GuardedRows lock(GuardKeys keys) {
                return step.lock(keys);
            }

            @Override
            public void write(Changes changes) {
                step.write(changes);
            }

            @Override
            public void commit() {
                step.commit();
                lent.commitAll();
            }

            @Override
            public void close() {
                step.close();
            }
        };
    }

    @Override
    public void abort() {
        close();
    }

    @Override
    public void close() {
        try {
            handle().close();
        } catch (Exception e) {
            LOG.debug("A handler's transaction could not be closed", e);
        }
    }
}
