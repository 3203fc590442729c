package dev.sluice.internal.runtime.support;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The earliest time at which this node knows of a reason to look for work. */
public final class DueWork {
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

    /** Forgets what is known, as a look at the store is about to tell. */
    public void clear() {
        earliest.set(Long.MAX_VALUE);
    }

    /** Returns when that time has come, or after {@code atMost}. */
    public void await(LongSupplier clock, Duration atMost) {
        sleeper = Thread.currentThread();
        long deadline = System.nanoTime() + atMost.toNanos();
        while (true) {
            long nanos = Math.min(
                    deadline - System.nanoTime(), TimeUnit.MILLISECONDS.toNanos(earliest.get() - clock.getAsLong()));
            if (nanos <= 0) {
                return;
            }
            LockSupport.parkNanos(nanos);
        }
    }
}
