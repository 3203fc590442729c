package dev.sluice.internal.runtime.support;

import dev.sluice.internal.store.row.StoreException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A background thread that does one thing over and over. It outlasts every failure, and logs a run of them once. */
public final class Loop {
    private static final Logger LOG = LoggerFactory.getLogger(Loop.class);

    private final String name;
    private final Duration interval;
    private final Runnable work;
    private final Runnable pause;
    private final Thread thread;
    private volatile boolean stopped;
    private volatile boolean abandoned;
    private volatile boolean failing;

    /** {@code pause} waits between rounds that went well. After one that did not, the loop waits out the interval. */
    public Loop(String name, Duration interval, Runnable work, @Nullable Runnable pause) {
        this.name = name;
        this.interval = interval;
        this.work = work;
        this.pause = pause == null ? () -> LockSupport.parkNanos(interval.toNanos()) : pause;
        this.thread = Thread.ofPlatform().daemon().name("sluice-" + name).unstarted(this::run);
    }

    public static void awaitEnd(Thread thread) {
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    public void start() {
        thread.start();
    }

    public boolean isFailing() {
        return failing;
    }

    /** Once the patience is spent it interrupts the thread, and waits for it no longer. */
    public void stopWithin(Duration patience) {
        long deadline = System.nanoTime() + patience.toNanos();
        stop(() -> {
            if (System.nanoTime() > deadline) {
                abandoned = true;
                thread.interrupt();
            }
        });
    }

    /** {@code endPause} cuts short the pause that the loop was given, if any. */
    public void stop(Runnable endPause) {
        stopped = true;
        while (thread.isAlive() && !abandoned && !Thread.currentThread().isInterrupted()) {
            endPause.run();
            LockSupport.unpark(thread);
            LockSupport.parkNanos(200_000);
        }
    }

    private void run() {
        while (!stopped) {
            try {
                work.run();
                if (failing) {
                    failing = false;
                    LOG.info("The {} loop works again", name);
                }
                pause.run();
            } catch (RuntimeException | Error e) {
                report(e);
                LockSupport.parkNanos(interval.toNanos());
            }
        }
    }

    private void report(Throwable failure) {
        if (!failing && failure instanceof StoreException) {
            LOG.warn("The {} loop cannot use the store, and keeps trying: {}", name, failure.getMessage());
        } else if (!failing) {
            LOG.error("The {} loop failed, and keeps trying", name, failure);
        }
        failing = true;
    }
}
