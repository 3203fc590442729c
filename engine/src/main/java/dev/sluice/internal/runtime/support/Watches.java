package dev.sluice.internal.runtime.support;

import dev.sluice.internal.store.unit.InstanceChange;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/**
 * Lets threads wait for something to become true of an instance. A commit on this node wakes them at once. For those of
 * other nodes they look again and again, less often the longer they have waited.
 */
public final class Watches {
    private static final long SHORTEST_PAUSE_NANOS = Duration.ofMillis(8).toNanos();
    private static final long LONGEST_PAUSE_NANOS = 32 * SHORTEST_PAUSE_NANOS;

    private record Watcher(Predicate<InstanceChange> concerns, Semaphore news) {}

    private final Map<String, List<Watcher>> byInstance = new ConcurrentHashMap<>();

    /**
     * Gives whether the condition came true within that time.
     *
     * @param concerns tells the changes after which it is worth looking
     */
    public boolean await(String instanceId, Predicate<InstanceChange> concerns, BooleanSupplier condition, long nanos)
            throws InterruptedException {
        Watcher watcher = new Watcher(concerns, new Semaphore(0));
        byInstance.compute(instanceId, (id, others) -> {
            List<Watcher> all = others == null ? new CopyOnWriteArrayList<>() : others;
            all.add(watcher);
            return all;
        });
        try {
            long began = System.nanoTime();
            while (!condition.getAsBoolean()) {
                long now = System.nanoTime();
                long left = nanos - (now - began);
                if (left <= 0) {
                    return false;
                }
                if (watcher.news().tryAcquire(Math.min(left, pause(now, now - began)), TimeUnit.NANOSECONDS)) {
                    watcher.news().drainPermits();
                }
            }
            return true;
        } finally {
            byInstance.computeIfPresent(instanceId, (id, all) -> all.remove(watcher) && all.isEmpty() ? null : all);
        }
    }

    public void committed(UnitOfWork unit) {
        InstanceChange change = unit.instance();
        if (change != null && !byInstance.isEmpty()) {
            for (Watcher watcher : byInstance.getOrDefault(change.id(), List.of())) {
                if (watcher.concerns().test(change)) {
                    watcher.news().release();
                }
            }
        }
    }

    /** At most a quarter of the time so far. All wake on one beat, so that their look-ups can share a query. */
    private static long pause(long now, long waited) {
        long beat = SHORTEST_PAUSE_NANOS
                * Long.highestOneBit(
                        Math.clamp(waited / 4, SHORTEST_PAUSE_NANOS, LONGEST_PAUSE_NANOS) / SHORTEST_PAUSE_NANOS);
        return beat - Math.floorMod(now, beat);
    }
}
