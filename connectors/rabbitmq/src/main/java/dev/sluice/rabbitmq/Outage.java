package dev.sluice.rabbitmq;

import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The state of something that a source depends on. It logs each change once, and spaces out the tries in between. */
final class Outage {
    private static final Logger LOG = LoggerFactory.getLogger(RabbitMqSource.class);
    private static final long SHORTEST_PAUSE_MILLIS = 100;
    private static final long LONGEST_PAUSE_MILLIS = 3_000;

    /** An overloaded store fails and works by turns, many times a second. */
    private static final long WARNING_GAP_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final String source;
    private final String activity;
    private volatile @Nullable String reason;
    private volatile long pauseMillis;
    private long nextWarning = System.nanoTime();
    private boolean warned;

    /** {@code activity} is what the outage keeps the source from, as in "cannot read its queue". */
    Outage(String source, String activity) {
        this.source = source;
        this.activity = activity;
    }

    Optional<String> problem() {
        return Optional.ofNullable(reason).map(why -> "Cannot " + activity + ". " + why);
    }

    synchronized void failed(String why) {
        if (!warned && System.nanoTime() - nextWarning >= 0) {
            warned = true;
            nextWarning = System.nanoTime() + WARNING_GAP_NANOS;
            LOG.warn("The source {} cannot {}, and keeps trying. {}", source, activity, why);
        }
        reason = why;
        pauseMillis = Math.clamp(2 * pauseMillis, SHORTEST_PAUSE_MILLIS, LONGEST_PAUSE_MILLIS);
    }

    synchronized void worked() {
        if (warned) {
            LOG.info("The source {} can {} again", source, activity);
        }
        forget();
    }

    /** For when the message that met the outage is no longer held. */
    synchronized void forget() {
        reason = null;
        warned = false;
        pauseMillis = 0;
    }

    /** Waits until the next try is due, and gives false if {@code end} came first. */
    boolean pause(CountDownLatch end) throws InterruptedException {
        return !end.await(pauseMillis, TimeUnit.MILLISECONDS);
    }
}
