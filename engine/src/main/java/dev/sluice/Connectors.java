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

    /**
     * How far behind a sink is.
     *
     * @param pending events that it has yet to get
     * @param lag about how long the oldest of them has waited
     * @param failure why this node's last delivery failed, if it did
     */
    record SinkStatus(long pending, Duration lag, @Nullable String failure) {}
}
