package dev.sluice.client;

import java.time.Duration;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Room for tasks. One is taken before a task is asked for, and until its answer is in. */
final class Slots {
    /** A busy worker's next answers follow within this time, and fetch for nothing what a poll would need a request for. */
    private static final long REST_NANOS = Duration.ofMillis(5).toNanos();

    private final int all;
    private final Lock lock = new ReentrantLock();
    private final Condition changed = lock.newCondition();
    /** Below zero while answers wait for another try whose slots have gone to new tasks. */
    private int free;

    private boolean closed;
    private long restsUntilNanos = System.nanoTime();

    Slots(int all) {
        this.all = all;
        this.free = all;
    }

    /** Waits for some that no exchange has wanted, and gives how many. Gives 0 once it is closed. */
    int takeFree() throws InterruptedException {
        lock.lock();
        try {
            while (!closed && (free <= 0 || restsUntilNanos - System.nanoTime() > 0)) {
                if (free <= 0) {
                    changed.await();
                } else {
                    changed.awaitNanos(restsUntilNanos - System.nanoTime());
                }
            }
            int taken = closed ? 0 : free;
            free -= taken;
            return taken;
        } finally {
            lock.unlock();
        }
    }

    /** Takes all that are free, to be filled by an exchange. */
    int borrow() {
        lock.lock();
        try {
            int taken = closed ? 0 : Math.max(free, 0);
            free -= taken;
            return taken;
        } finally {
            lock.unlock();
        }
    }

    /** Has polls leave the free ones to the next exchange, for a moment. */
    void keepForExchange() {
        change(() -> restsUntilNanos = System.nanoTime() + REST_NANOS);
    }

    /** How many tasks may be asked for in the place of so many that are being answered. */
    int inPlaceOf(int answers) {
        lock.lock();
        try {
            return closed ? 0 : answers + Math.min(free, 0);
        } finally {
            lock.unlock();
        }
    }

    void release(int count) {
        change(() -> free += count);
    }

    void close() {
        change(() -> closed = true);
    }

    /** Waits to be closed, and then for at most {@code grace} for all to be free. Gives how many are not. */
    int drain(Duration grace) throws InterruptedException {
        lock.lock();
        try {
            while (!closed) {
                changed.await();
            }
            long left = grace.toNanos();
            while (free < all && left > 0) {
                left = changed.awaitNanos(left);
            }
            return all - free;
        } finally {
            lock.unlock();
        }
    }

    private void change(Runnable change) {
        lock.lock();
        try {
            change.run();
            changed.signalAll();
        } finally {
            lock.unlock();
        }
    }
}
