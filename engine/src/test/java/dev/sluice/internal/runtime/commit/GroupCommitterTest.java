package dev.sluice.internal.runtime.commit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.store.commit.Changes;
import dev.sluice.internal.store.commit.GuardKeys;
import dev.sluice.internal.store.commit.GuardedRows;
import dev.sluice.internal.store.commit.StoreTransaction;
import dev.sluice.internal.store.memory.MemoryRepository;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.row.StoreException;
import dev.sluice.internal.store.unit.CommitResult;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class GroupCommitterTest {
    private final AtomicInteger transactions = new AtomicInteger();
    private volatile Consumer<GuardKeys> onLock = keys -> {};

    private final MemoryRepository store = new MemoryRepository() {
        @Override
        protected StoreTransaction begin(String committerId) {
            StoreTransaction real = super.begin(committerId);
            return new StoreTransaction() {
                @Override
                public GuardedRows lock(GuardKeys keys) {
                    onLock.accept(keys);
                    return real.lock(keys);
                }

                @Override
                public void write(Changes changes) {
                    real.write(changes);
                }

                @Override
                public void commit() {
                    real.commit();
                    transactions.incrementAndGet();
                }

                @Override
                public void close() {
                    real.close();
                }
            };
        }
    };

    private static UnitOfWork put(String id) {
        return UnitOfWork.builder("flow", 0)
                .putNext(Shelf.RECEIPTS.key(id), Document.ABSENT, null, "")
                .build();
    }

    @Test
    void unitsThatWaitTogetherShareATransaction() throws Exception {
        CompletableFuture<Void> writerIsBusy = new CompletableFuture<>();
        CompletableFuture<Void> mayGoOn = new CompletableFuture<>();
        onLock = keys -> {
            writerIsBusy.complete(null);
            mayGoOn.join();
        };
        try (GroupCommitter committer = new GroupCommitter(store, 1)) {
            List<Thread> callers = new ArrayList<>();
            List<CommitResult> results = new CopyOnWriteArrayList<>();
            for (int i = 0; i < 50; i++) {
                UnitOfWork unit = put("unit" + i);
                Thread caller = Thread.ofVirtual().start(() -> results.add(committer.apply(unit)));
                callers.add(caller);
                writerIsBusy.join();
                while (caller.getState() != Thread.State.WAITING) {
                    Thread.onSpinWait();
                }
            }
            assertThat(results).isEmpty();

            mayGoOn.complete(null);
            for (Thread caller : callers) {
                caller.join();
            }

            assertThat(results).hasSize(50).hasOnlyElementsOfType(CommitResult.Committed.class);
            assertThat(transactions.get()).isLessThan(10);
        }
    }

    @Test
    void aUnitThatClashesWithAnotherTransactionHoldsUpNoOther() {
        CompletableFuture<Void> isOutwaitingIt = new CompletableFuture<>();
        CompletableFuture<Void> rivalHasEnded = new CompletableFuture<>();
        onLock = keys -> {
            if (keys.documents().contains(Shelf.RECEIPTS.key("contended")) && !rivalHasEnded.isDone()) {
                if (!Thread.currentThread().getName().startsWith("sluice-commit")) {
                    isOutwaitingIt.complete(null);
                    rivalHasEnded.join();
                }
                throw new StoreException(StoreException.Kind.CONTENTION, "write conflict", null);
            }
        };
        try (GroupCommitter committer = new GroupCommitter(store, 1)) {
            CompletableFuture<CommitResult> contended =
                    CompletableFuture.supplyAsync(() -> committer.apply(put("contended")));
            isOutwaitingIt.orTimeout(1, TimeUnit.MINUTES).join();

            CommitResult other = committer.apply(put("other"));
            rivalHasEnded.complete(null);

            assertThat(List.of(other, contended.join())).hasOnlyElementsOfType(CommitResult.Committed.class);
        }
    }

    @Test
    void aClosedCommitterRefuses() {
        GroupCommitter committer = new GroupCommitter(store, 1);
        committer.close();

        assertThat(committer.apply(put("late"))).isInstanceOf(CommitResult.Failed.class);
        assertThat(transactions).hasValue(0);
    }
}
