package dev.sluice.internal.store.commit;

import dev.sluice.internal.store.EngineRepository;
import dev.sluice.internal.store.memory.MemoryRepository;
import dev.sluice.internal.store.unit.CommitResult;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.List;
import java.util.function.Consumer;

/** Commits to a real store through transactions that a test can hold or fail. In this package to reach {@code begin}. */
public final class Intercepted {
    /** The moments of a transaction at which a test can step in. */
    public enum Point {
        BEGINNING,
        LOCKED,
        WRITTEN,
        COMMITTED
    }

    private final TransactionalRepository real;
    private final Consumer<Point> hook;
    /** Only its way of committing is used, and none of its tables. */
    private final TransactionalRepository committer = new MemoryRepository() {
        @Override
        protected StoreTransaction begin(String committerId) {
            hook.accept(Point.BEGINNING);
            return new Transaction(real.begin(committerId));
        }

        @Override
        public void awaitEarlierGenerations() {
            real.awaitEarlierGenerations();
        }
    };

    public Intercepted(EngineRepository real, Consumer<Point> hook) {
        this.real = (TransactionalRepository) real;
        this.hook = hook;
    }

    public CommitResult commit(UnitOfWork.Builder unit) {
        return committer.commitWork(unit.build());
    }

    public List<CommitResult> commitWork(List<UnitOfWork> group) {
        return committer.commitWork(group);
    }

    private final class Transaction implements StoreTransaction {
        private final StoreTransaction transaction;

        Transaction(StoreTransaction transaction) {
            this.transaction = transaction;
        }

        @Override
        public GuardedRows lock(GuardKeys keys) {
            GuardedRows rows = transaction.lock(keys);
            hook.accept(Point.LOCKED);
            return rows;
        }

        @Override
        public void write(Changes changes) {
            transaction.write(changes);
            hook.accept(Point.WRITTEN);
        }

        @Override
        public void commit() {
            transaction.commit();
            hook.accept(Point.COMMITTED);
        }

        @Override
        public void close() {
            transaction.close();
        }
    }
}
