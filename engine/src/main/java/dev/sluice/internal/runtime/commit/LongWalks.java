package dev.sluice.internal.runtime.commit;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Keeps decisions that go through many steps from taking the processors. Nothing pre-empts a virtual thread, so a request
 * would wait for the whole of every such decision that is ready before it, and again after each of its own waits.
 */
final class LongWalks {
    private static final long SLICE_NANOS = 2_000_000;
    private static final long PAUSE_NANOS = 50_000;
    private static final int PROCESSORS = Runtime.getRuntime().availableProcessors();

    /** Those who have the processors may themselves be waiting, as for a costly expression. */
    private static final long LONGEST_WAIT_MILLIS = 20;

    /** Taken for a slice at a time, so that the flows take turns. */
    private final Semaphore processors = new Semaphore(PROCESSORS, true);

    private final Map<String, Semaphore> placesByOwner = new ConcurrentHashMap<>();

    Pace pace() {
        return new Pace();
    }

    /** Of one decision. Past its first slice it needs one of its owner's few places, and pauses after each further one. */
    final class Pace {
        private boolean isTimed;
        private boolean hasProcessor;
        private long sliceBegan;
        private @Nullable Semaphore place;

        boolean isSliceUsedUp() {
            long now = System.nanoTime();
            if (!isTimed) {
                isTimed = true;
                sliceBegan = now;
            }
            return now - sliceBegan > SLICE_NANOS && Thread.currentThread().isVirtual();
        }

        void giveWay(String owner) {
            if (place == null) {
                place = placesByOwner.computeIfAbsent(owner, key -> new Semaphore(PROCESSORS, true));
                place.acquireUninterruptibly();
            } else {
                // Yielding is not enough: a carrier looks at other queues only once the one that it serves is empty.
                LockSupport.parkNanos(PAUSE_NANOS);
                leaveProcessor();
            }
            try {
                hasProcessor = processors.tryAcquire(LONGEST_WAIT_MILLIS, TimeUnit.MILLISECONDS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            sliceBegan = System.nanoTime();
        }

        /** To be called before the thread waits for anything else. */
        void rest() {
            isTimed = false;
            if (place != null) {
                leaveProcessor();
                place.release();
                place = null;
            }
        }

        private void leaveProcessor() {
            if (hasProcessor) {
                hasProcessor = false;
                processors.release();
            }
        }
    }
}
