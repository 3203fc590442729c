package dev.sluice.internal.store.commit;

import java.util.function.IntSupplier;

/**
 * Lets a batch grow on busy processors. Whoever is woken to send one gets a processor first, ahead of the threads that were about to
 * join it. Giving way to those costs nothing while a processor is free, unlike a timed wait.
 */
public final class Gathering {
    /** With so many, a round trip's own cost hardly counts. */
    public static final int ENOUGH = 32;

    private static final int MOST_TURNS = 16;
    private static final int MOST_TURNS_IN_VAIN = 3;

    private Gathering() {}

    @SuppressWarnings("ThreadPriorityCheck")
    public static void whileItGrows(IntSupplier size) {
        int before = 0;
        int inVain = 0;
        for (int turns = 0; turns < MOST_TURNS; turns++) {
            int now = size.getAsInt();
            inVain += now == before ? 1 : 0;
            if (inVain == MOST_TURNS_IN_VAIN || now >= ENOUGH) {
                return;
            }
            before = now;
            Thread.yield();
        }
    }
}
