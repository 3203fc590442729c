package dev.sluice.client;

import java.util.concurrent.ThreadLocalRandom;

/** The pauses between tries. They grow, and differ, so that a server that is back does not meet all callers at once. */
final class Backoff {
    private static final long FIRST_MILLIS = 100;
    private static final long LONGEST_MILLIS = 2_000;

    private long millis = FIRST_MILLIS;

    void pause() throws InterruptedException {
        Thread.sleep(ThreadLocalRandom.current().nextLong(millis / 2, millis));
        millis = Math.min(2 * millis, LONGEST_MILLIS);
    }

    void reset() {
        millis = FIRST_MILLIS;
    }
}
