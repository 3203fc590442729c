package dev.sluice.acceptance.crash;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waiting for other processes, whose clocks a test cannot move. */
public final class Patience {
    /** Stretches the nodes' leases and polls and the clients' rests, for a store that a small machine runs slowly. */
    public static final int SLOWDOWN = Integer.getInteger("slowdown", 1);

    static final Duration LIMIT = Duration.ofMinutes(2);

    private Patience() {}

    public static void await(String what, BooleanSupplier condition) {
        if (!comesTrue(condition)) {
            throw new AssertionError("Gave up waiting for " + what);
        }
    }

    static boolean comesTrue(BooleanSupplier condition) {
        long begin = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - begin > LIMIT.toNanos()) {
                return false;
            }
            rest(20);
        }
        return true;
    }

    /** Rests for a random time of up to this many milliseconds. */
    static void rest(int mostMillis) {
        LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(mostMillis * 1_000_000L));
    }
}
