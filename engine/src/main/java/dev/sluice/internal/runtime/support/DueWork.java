package dev.sluice.internal.runtime.support;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The earliest time at which this node knows of a reason to look for work. */
public final class DueWork {
    private static final long SHORTEST_WAIT_NANOS = Duration.ofMillis(5).toNanos();

    private volatile long expectedSinceNanos =
            System.nanoTime() - Duration.ofDays(365).toNanos();
    private final AtomicLong earliest = new AtomicLong(Long.MAX_VALUE);
    private volatile @Nullable Thread sleeper;

    public void now() {
        at(0);
    }

    public void at(long time) {
        if (time < earliest.get() && time < earliest.getAndAccumulate(time, Math::min)) {
            LockSupport.unpark(sleeper);
        }
    }

    /** A transaction has made work that appears when it commits, of which nobody will tell. Looks come often, and then less so. */
    public void soon() {
        expectedSinceNanos = System.nanoTime();
        LockSupport.unpark(sleeper);
    }

    /** Forgets what is known, as a look at the store is about to tell. */
    public void clear() {
        earliest.set(Long.MAX_VALUE);
    }

    /** Returns when that time has come, or after {@code atMost}. */
    public void await(LongSupplier clock, Duration atMost) {
        sleeper = Thread.currentThread();
        long began = System.nanoTime();
        while (true) {
            long deadline =
                    began + Math.min(atMost.toNanos(), Math.max(SHORTEST_WAIT_NANOS, (began - expectedSinceNanos) / 4));
            long nanos = Math.min(
                    deadline - System.nanoTime(), TimeUnit.MILLISECONDS.toNanos(earliest.get() - clock.getAsLong()));
            if (nanos <= 0) {
                return;
            }
            LockSupport.parkNanos(nanos);
        }
    }
}
