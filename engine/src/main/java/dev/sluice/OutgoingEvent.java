package dev.sluice;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An event as a {@link Sink} gets it.
 *
 * @param instanceId null for a flow's own events
 * @param key an emitted event's key, or else the instance's business key
 * @param data plain JSON values
 * @param traceParent the instance's W3C trace context, if it is traced
 * @param traceState the state that goes with that context, if it has one
 */
public record OutgoingEvent(
        String id,
        String type,
        Instant time,
        String flow,
        @Nullable String instanceId,
        @Nullable String step,
        @Nullable String key,
        @Nullable Object data,
        @Nullable String traceParent,
        @Nullable String traceState) {

    /** Without a trace state. */
    public OutgoingEvent(
            String id,
            String type,
            Instant time,
            String flow,
            @Nullable String instanceId,
            @Nullable String step,
            @Nullable String key,
            @Nullable Object data,
            @Nullable String traceParent) {
        this(id, type, time, flow, instanceId, step, key, data, traceParent, null);
    }
}
