package dev.sluice.internal.runtime.relay;

import dev.sluice.internal.runtime.support.Loop;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one sink's relay on a thread of its own, so that a dead sink holds up nothing else. */
public final class RelayLoop {
    private static final Logger LOG = LoggerFactory.getLogger(RelayLoop.class);
    private static final Duration LONGEST_BACKOFF = Duration.ofSeconds(10);

    /** After a delivery more is likely to come, and after each empty look less so. */
    private static final Duration SHORTEST_PAUSE = Duration.ofMillis(10);

    private final String name;
    private final Relay relay;
    private final Duration pollInterval;
    private final Loop loop;
    private Duration pause = Duration.ZERO;

    public RelayLoop(String name, Relay relay, Duration pollInterval) {
        this.name = name;
        this.relay = relay;
        this.pollInterval = pollInterval;
        this.loop = new Loop("sink-" + name, pollInterval, this::deliver, () -> LockSupport.parkNanos(pause.toNanos()));
    }

    public void start() {
        loop.start();
    }

    /** A delivery that is cut off is made again later. */
    public void stop(Duration patience) {
        loop.stopWithin(patience);
    }

    private void deliver() {
        boolean wasFailing = relay.failure() != null;
        boolean delivered = relay.deliverSome();
        String failure = relay.failure();
        if (failure != null && !wasFailing) {
            LOG.warn("The sink {} failed; its events are kept and offered again: {}", name, failure);
        } else if (failure == null && wasFailing) {
            LOG.info("The sink {} works again", name);
        }
        Duration longer = Collections.max(List.of(SHORTEST_PAUSE, pause.multipliedBy(2)));
        pause = delivered
                ? Duration.ZERO
                : Collections.min(List.of(longer, failure == null ? pollInterval : LONGEST_BACKOFF));
    }
}
