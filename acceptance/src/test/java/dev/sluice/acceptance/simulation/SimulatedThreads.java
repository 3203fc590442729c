package dev.sluice.acceptance.simulation;

import dev.sluice.internal.runtime.support.Threads;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;

/** One node's threads, as activities that take turns. */
final class SimulatedThreads implements Threads {
    private final Baton baton;
    private final String node;

    SimulatedThreads(Baton baton, String node) {
        this.baton = baton;
        this.node = node;
    }

    @Override
    public void spawn(Runnable work) {
        baton.spawn(node, work);
    }

    @Override
    public <T> void forEach(List<T> items, Consumer<T> work) {
        if (items.size() <= 1) {
            items.forEach(work);
            return;
        }
        AtomicInteger left = new AtomicInteger(items.size());
        List<RuntimeException> failures = new ArrayList<>();
        for (T item : items) {
            spawn(() -> {
                try {
                    work.accept(item);
                } catch (RuntimeException e) {
                    failures.add(e);
                }
                left.decrementAndGet();
            });
        }
        baton.await(() -> left.get() == 0);
        if (!failures.isEmpty()) {
            throw failures.getFirst();
        }
    }

    @Override
    public Lock newLock() {
        return new ReentrantLock() {
            private static final long serialVersionUID = 1;

            @Override
            public void lock() {
                while (!tryLock()) {
                    baton.await(() -> !isLocked());
                }
            }
        };
    }

    /** The length is ignored: the engine draws it from a source that the seed does not govern. */
    @Override
    public void rest(long nanos) {
        baton.await(() -> true);
    }
}
