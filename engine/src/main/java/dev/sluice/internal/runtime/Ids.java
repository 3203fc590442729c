package dev.sluice.internal.runtime;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;

/** Makes ids that sort by time, which keeps the newest rows of every index together. */
public final class Ids {
    private static final char[] DIGITS = "0123456789abcdefghjkmnpqrstvwxyz".toCharArray();
    private static final int COUNTER_BITS = 15;

    private final LongSupplier clock;
    private final RandomGenerator random;
    private final String node;
    private final AtomicLong last = new AtomicLong();

    public Ids(LongSupplier clock, RandomGenerator random) {
        this.clock = clock;
        this.random = random;
        this.node = digits(random.nextLong(), 8);
    }

    /** Tells this run of this node from all others. */
    public String node() {
        return node;
    }

    /** Twenty characters, each id greater than the one before. */
    public String next() {
        return digits(
                        last.accumulateAndGet(
                                clock.getAsLong() << COUNTER_BITS, (previous, now) -> Math.max(previous + 1, now)),
                        12)
                + node;
    }

    /** One that cannot be guessed, for a worker's lease. */
    public String secret() {
        return digits(random.nextLong(), 12) + digits(random.nextLong(), 12);
    }

    private static String digits(long bits, int length) {
        char[] text = new char[length];
        for (int i = 0; i < length; i++) {
            text[length - 1 - i] = DIGITS[(int) (bits >>> (5 * i)) & 31];
        }
        return new String(text);
    }
}
