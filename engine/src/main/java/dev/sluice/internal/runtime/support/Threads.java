package dev.sluice.internal.runtime.support;

import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.function.Consumer;

/** All of a node's concurrency apart from its background loops, so that a simulation can choose the interleavings. */
public interface Threads {
    void spawn(Runnable work);

    /** Does the work for all items side by side. Returns once all have ended, throwing the first failure. */
    <T> void forEach(List<T> items, Consumer<T> work);

    /** A lock that may be held across calls to the store. */
    Lock newLock();

    void rest(long nanos);
}
