package dev.sluice.mongodb.internal;

import com.mongodb.MongoException;
import dev.sluice.internal.store.commit.Changes;
import dev.sluice.internal.store.commit.GuardKeys;
import dev.sluice.internal.store.commit.GuardedRows;
import dev.sluice.internal.store.commit.HandlersPart;
import dev.sluice.internal.store.commit.StoreTransaction;
import java.util.Set;

/**
 * A handler's transaction on MongoDB. It sees one snapshot and has no savepoints, so it outlasts a failed guard only if the
 * decision's facts were older than that snapshot. Whatever has changed since loses it.
 */
final class MongoHandlersPart implements HandlersPart {
    /** The second try is decided on fresh facts. If they do not fit the snapshot, no later ones will. */
    private static final int MOST_TRIES = 2;

    private final MongoTransaction transaction;
    private final Writers writers;
    private int triesLeft = MOST_TRIES;

    MongoHandlersPart(MongoTransaction transaction, Writers writers) {
        this.transaction = transaction;
        this.writers = writers;
        try {
            // Its fence must be in the snapshot.
            transaction.lock(new GuardKeys(Set.of(), Set.of(), Set.of(), Set.of(), Set.of()));
        } catch (RuntimeException e) {
            transaction.close();
            throw e;
        }
    }

    @Override
    public AutoCloseable handle() {
        return transaction.session();
    }

    @Override
    public StoreTransaction resume() {
        if (triesLeft-- <= 0) {
            throw HandlersPart.lost();
        }
        return new StoreTransaction() {
            private boolean hasOnlyRead;

            @Override
            public GuardedRows lock(GuardKeys keys) {
                GuardedRows rows = transaction.lock(keys);
                hasOnlyRead = true;
                return rows;
            }

            @Override
            public void write(Changes changes) {
                hasOnlyRead = false;
                transaction.write(changes);
            }

            @Override
            public void commit() {
                transaction.commit();
            }

            @Override
            public void close() {
                if (!hasOnlyRead) {
                    triesLeft = 0;
                    transaction.close();
                }
            }
        };
    }

    @Override
    public boolean isClash(Throwable failure) {
        boolean isClash = failure instanceof MongoException e
                && e.hasErrorLabel(MongoException.TRANSIENT_TRANSACTION_ERROR_LABEL);
        if (isClash) {
            // The other may be a dead node's.
            writers.sweepIfDue();
        }
        return isClash;
    }

    @Override
    public void abort() {
        transaction.kill();
    }

    @Override
    public void close() {
        transaction.close();
    }
}
