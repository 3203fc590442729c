package dev.sluice.acceptance.store;

import dev.sluice.internal.store.EngineRepository;
import dev.sluice.internal.store.commit.Intercepted;
import dev.sluice.internal.store.commit.Intercepted.Point;
import dev.sluice.internal.store.unit.CommitResult;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** A commit whose first transaction stands still, open, until it is released. */
final class HeldCommit implements AutoCloseable {
    private final CompletableFuture<Void> reached = new CompletableFuture<>();
    private final CompletableFuture<Void> released = new CompletableFuture<>();
    private final CompletableFuture<CommitResult> result;

    HeldCommit(EngineRepository repository, Point heldAt, UnitOfWork.Builder unit) {
        Intercepted intercepted = new Intercepted(repository, point -> {
            if (point == heldAt && reached.complete(null)) {
                released.join();
            }
        });
        result = inBackground(() -> intercepted.commit(unit));
        reached.orTimeout(1, TimeUnit.MINUTES).join();
    }

    static <T> CompletableFuture<T> inBackground(Supplier<T> work) {
        return CompletableFuture.supplyAsync(
                        work, task -> Thread.ofPlatform().daemon().start(task))
                .orTimeout(2, TimeUnit.MINUTES);
    }

    CommitResult release() {
        close();
        return result.join();
    }

    @Override
    public void close() {
        released.complete(null);
    }
}
