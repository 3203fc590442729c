package dev.sluice.bench.harness;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Clocks, waits and percentiles. */
public final class Timing {
    private static final Duration PATIENCE = Duration.ofMinutes(30);

    /** Something to time. */
    public interface Action {
        void run() throws Exception;
    }

    private Timing() {}

    public static double secondsSince(long nanoTime) {
        return (System.nanoTime() - nanoTime) / 1e9;
    }

    public static double millisOf(Action action) throws Exception {
        long begin = System.nanoTime();
        action.run();
        return secondsSince(begin) * 1e3;
    }

    /** True for this long from now. */
    public static BooleanSupplier forSeconds(double seconds) {
        long begin = System.nanoTime();
        return () -> secondsSince(begin) < seconds;
    }

    /** Asks again after 2% of the time waited, which keeps both the error and the cost of asking small. */
    public static void await(String what, Callable<Boolean> condition) throws Exception {
        long begin = System.nanoTime();
        while (!condition.call()) {
            long waited = System.nanoTime() - begin;
            if (waited > PATIENCE.toNanos()) {
                throw new TimeoutException("Gave up waiting for " + what);
            }
            LockSupport.parkNanos(waited / 50);
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
        }
    }

    /** By nearest rank. */
    public static double percentile(Collection<Double> values, int percent) {
        return values.stream().sorted().toList().get(Math.ceilDiv(values.size() * percent, 100) - 1);
    }

    public static double median(Collection<Double> values) {
        List<Double> sorted = values.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }
}
