package dev.sluice;

import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The health of sources and sinks. */
public interface Connectors {
    /** This node's, by name. */
    Map<String, Source.Status> sources();

    /** All that any node has registered, by name. */
    Map<String, SinkStatus> sinks();

    /**
     * Stops keeping events for a sink that no node has any more, and drops those that it has yet to get. A node that starts
     * with it registers it again.
     */
    void removeSink(String name);

    /** The events that the sink refuses, in no particular order. */
    default Page<ParkedEvent> parked(String sink, int limit, @Nullable String cursor) {
        throw new UnsupportedOperationException("Parked events");
    }

    /** Has the sink's parked events offered again at once, by any node that has the sink, and gives their number. */
    default long replayParked(String sink) {
        throw new UnsupportedOperationException("Parked events");
    }

    /** Drops one parked event, which the sink then never gets. Those behind it go on. */
    default void discardParked(String sink, String id) {
        throw new UnsupportedOperationException("Parked events");
    }

    /**
     * How far behind a sink is.
     *
     * @param pending events that it has yet to get, other than those in {@code parked}
     * @param lag about how long the oldest of them has waited
     * @param failure why this node's last delivery failed, if it did
     * @param parked events that it refuses, with those that wait behind them
     */
    record SinkStatus(long pending, Duration lag, @Nullable String failure, long parked) {
        public SinkStatus(long pending, Duration lag, @Nullable String failure) {
            this(pending, lag, failure, 0);
        }
    }
}
