package dev.sluice.internal.runtime.support;

import dev.sluice.internal.state.Names;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;

/** Makes ids that sort by time, which keeps the newest rows of every index together. */
public final class Ids {

    private final LongSupplier clock;
    private final RandomGenerator random;
    private final String node;
    private final AtomicLong last = new AtomicLong();

    public Ids(LongSupplier clock, RandomGenerator random) {
        this.clock = clock;
        this.random = random;
        this.node = Names.digits(random.nextLong(), 8);
    }

    /** Tells this run of this node from all others. */
    public String node() {
        return node;
    }

    /** Twenty characters, each id greater than the one before. */
    public String next() {
        return Names.digits(
                        last.accumulateAndGet(
                                clock.getAsLong() << Names.COUNTER_BITS,
                                (previous, now) -> Math.max(previous + 1, now)),
                        12)
                + node;
    }

    /** One that cannot be guessed, for a worker's lease. */
    public String secret() {
        return Names.digits(random.nextLong(), 12) + Names.digits(random.nextLong(), 12);
    }
}
