package dev.sluice.acceptance.simulation;

import java.util.Locale;

/** The program behind {@code scripts/simulate}. */
public final class Simulate {
    private static final int MOST_FAILURES = 10;
    private static final int PROGRESS_EVERY = 10_000;

    private Simulate() {}

    public static void main(String[] arguments) {
        long from = Long.parseLong(arguments[0]);
        boolean passed = arguments.length == 1 ? replay(from) : run(from, Long.parseLong(arguments[1]));
        System.exit(passed ? 0 : 1);
    }

    private static boolean replay(long seed) {
        try {
            Simulation.run(seed, new Totals()).forEach(System.out::println);
            return true;
        } catch (SeedFailure failure) {
            failure.trace().forEach(System.out::println);
            failure.printStackTrace(System.out);
            return false;
        }
    }

    private static boolean run(long from, long count) {
        Totals totals = new Totals();
        long began = System.nanoTime();
        int failures = 0;
        long done = 0;
        while (done < count && failures < MOST_FAILURES) {
            try {
                Simulation.run(from + done, totals);
            } catch (SeedFailure failure) {
                failures++;
                System.out.println(failure.getMessage());
            }
            if (++done % PROGRESS_EVERY == 0) {
                System.out.println(done + " seeds, " + failures + " failed");
            }
        }
        System.out.println(totals);
        System.out.printf(
                Locale.ROOT,
                "Seeds %d to %d: %d failed, in %.1f s%n",
                from,
                from + done - 1,
                failures,
                (System.nanoTime() - began) / 1e9);
        return failures == 0;
    }
}
