package dev.sluice;

import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;

/** A worker's request for tasks. Each method gives a changed copy. */
public final class Fetch {
    private final String worker;
    private final List<String> topics;
    private final int max;
    private final Duration lease;
    private final Duration waitUpTo;
    private final BooleanSupplier abandoned;

    private Fetch(
            String worker, List<String> topics, int max, Duration lease, Duration waitUpTo, BooleanSupplier abandoned) {
        this.worker = worker;
        this.topics = topics;
        this.max = max;
        this.lease = lease;
        this.waitUpTo = waitUpTo;
        this.abandoned = abandoned;
    }

    /** Asks for one task, leased for 30 seconds, without waiting. */
    public static Fetch of(String worker, String... topics) {
        return new Fetch(worker, List.of(topics), 1, Duration.ofSeconds(30), Duration.ZERO, () -> false);
    }

    public String worker() {
        return worker;
    }

    public List<String> topics() {
        return topics;
    }

    /** Asks for up to this many, at most 1,000. */
    public Fetch max(int max) {
        return new Fetch(worker, topics, max, lease, waitUpTo, abandoned);
    }

    public int max() {
        return max;
    }

    public Fetch lease(Duration lease) {
        return new Fetch(worker, topics, max, lease, waitUpTo, abandoned);
    }

    public Duration lease() {
        return lease;
    }

    /** Waits this long, at most 5 minutes, if no task is due. */
    public Fetch waitUpTo(Duration waitUpTo) {
        return new Fetch(worker, topics, max, lease, waitUpTo, abandoned);
    }

    public Duration waitUpTo() {
        return waitUpTo;
    }

    /** Gives up once this is true, as when a remote worker has hung up: a task leased to it would lose an attempt. */
    public Fetch unless(BooleanSupplier abandoned) {
        return new Fetch(worker, topics, max, lease, waitUpTo, abandoned);
    }

    public boolean isAbandoned() {
        return abandoned.getAsBoolean();
    }
}
