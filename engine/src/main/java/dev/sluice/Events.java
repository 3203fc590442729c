package dev.sluice;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Sending events. */
public interface Events {
    /**
     * Offers the event to every flow: it ends a wait, starts an instance or is kept for a wait to come. If a stopped flow
     * refuses it, the others still get it and {@code FLOW_STOPPED} is thrown; under the same id it can be sent again.
     * For a {@link Event#broadcast broadcast} it returns once that is durable, which may be before all waits have it.
     */
    Receipt send(Event event);

    /**
     * Sends the event to one instance, which keeps it until a wait takes it. A step that waits for all of several keys
     * refuses one without a key.
     */
    Receipt sendTo(String instanceId, Event event);

    /** The events that wait for a step to take them. */
    default KeptEventQuery kept() {
        throw new UnsupportedOperationException("Only a node keeps events");
    }

    /** Discards a kept event, by {@link Kept#id}. One that a wait has taken meanwhile is not found. */
    default void withdraw(String keptId) {
        throw new UnsupportedOperationException("Only a node keeps events");
    }

    /** What became of an event. Where flows differ, it is the first of these that holds for one. */
    enum Outcome {
        /** It has reached a wait or started an instance. */
        TAKEN,
        /** It is kept for a wait to come. */
        KEPT,
        /** A stopped flow has dropped it, as its trigger says. */
        DROPPED,
        DUPLICATE,
        /** Nothing takes it, and it is gone. */
        UNWANTED,
        /** It is a broadcast, and goes to whatever waits for it. */
        BROADCAST
    }

    /**
     * An event that no wait has taken yet.
     *
     * @param id of this copy, as each flow keeps its own
     * @param instanceId set if it was sent to one instance, which keeps it until it ends
     * @param expiresAt null while its flow is stopped, or if an instance keeps it
     */
    record Kept(
            String id,
            String eventId,
            String flow,
            @Nullable String instanceId,
            String type,
            @Nullable String key,
            @Nullable Object data,
            Instant acceptedAt,
            @Nullable Instant expiresAt) {}

    /** The event's id, and whether all who care for it had accepted that id before. */
    record Receipt(String id, boolean duplicate, Outcome outcome) {
        public Receipt(String id, boolean duplicate) {
            this(id, duplicate, duplicate ? Outcome.DUPLICATE : Outcome.TAKEN);
        }
    }
}
