package dev.sluice;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An event that a sink has refused again and again while it took others. It is offered again now and then, and the later
 * events of its instance wait behind it.
 *
 * @param id names it to {@link Connectors#discardParked}
 * @param eventId as the sink gets it
 * @param instanceId null for a flow's own event
 * @param failure what the sink last said
 * @param waitingBehind how many events come after it
 */
public record ParkedEvent(
        String id,
        String eventId,
        String type,
        String flow,
        @Nullable String instanceId,
        String failure,
        Instant parkedAt,
        Instant nextTryAt,
        long waitingBehind) {}
