package dev.sluice.internal.runtime.support;

import io.opentelemetry.context.Context;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The threads of a real node. */
public final class VirtualThreads implements Threads {
    private final ExecutorService executor = Executors.newThreadPerTaskExecutor(
            Thread.ofVirtual().name("sluice-task").factory());

    @Override
    public void spawn(Runnable work) {
        executor.execute(work);
    }

    @Override
    public <T> void forEach(List<T> items, Consumer<T> work) {
        if (items.size() == 1) {
            work.accept(items.getFirst());
            return;
        }
        AtomicReference<@Nullable RuntimeException> firstFailure = new AtomicReference<>();
        try (ExecutorService all = Executors.newVirtualThreadPerTaskExecutor()) {
            for (T item : items) {
                all.execute(Context.current().wrap(() -> {
                    try {
                        work.accept(item);
                    } catch (RuntimeException | Error e) {
                        firstFailure.compareAndSet(
                                null, e instanceof RuntimeException failure ? failure : new IllegalStateException(e));
                    }
                }));
            }
        }
        RuntimeException failure = firstFailure.get();
        if (failure != null) {
            throw failure;
        }
    }

    @Override
    public Lock newLock() {
        return new ReentrantLock(true);
    }

    @Override
    public void rest(long nanos) {
        LockSupport.parkNanos(nanos);
    }

    public void interruptAll() {
        executor.shutdownNow();
    }
}
