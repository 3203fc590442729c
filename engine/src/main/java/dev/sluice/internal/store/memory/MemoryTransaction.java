package dev.sluice.internal.store.memory;

import dev.sluice.internal.store.commit.Changes;
import dev.sluice.internal.store.commit.GuardKeys;
import dev.sluice.internal.store.commit.GuardedRows;
import dev.sluice.internal.store.commit.StoreTransaction;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.row.StoreException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Holds no lock between calls: it fails at its commit if what it read has changed. One thread can therefore interleave
 * any number of transactions.
 */
final class MemoryTransaction implements StoreTransaction {
    private final MemoryStore store;
    private final DocumentKey mark;
    private Predicate<Tables> readsStillHold = tables -> true;
    private @Nullable Changes changes;

    MemoryTransaction(MemoryStore store, String committerId) {
        this.store = store;
        this.mark = Shelf.COMMITTERS.key(committerId);
    }

    @Override
    public GuardedRows lock(GuardKeys keys) {
        return store.read(tables -> {
            GuardedRows rows = tables.guardedRows(keys);
            // The mark shuts out a commit that arrives after its committer has given it up for lost.
            long markSeen = tables.revisionOf(mark);
            readsStillHold = now ->
                    now.revisionOf(mark) == markSeen && now.guardedRows(keys).equals(rows);
            return rows;
        });
    }

    @Override
    public void write(Changes changes) {
        this.changes = changes;
    }

    @Override
    public void commit() {
        Changes staged = changes;
        if (staged != null && !store.write(tables -> readsStillHold.test(tables) && tables.tryApply(staged))) {
            throw new StoreException(
                    StoreException.Kind.CONTENTION, "A guarded row has changed, or a new row exists already", null);
        }
    }

    @Override
    public void close() {
        // Nothing is held, and nothing is applied before the commit.
    }
}
