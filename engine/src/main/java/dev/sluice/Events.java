package dev.sluice;

/** Sending events. */
public interface Events {
    /**
     * Offers the event to every flow: it ends a wait, starts an instance or is kept for a wait to come. If a stopped flow
     * refuses it, the others still get it and {@code FLOW_STOPPED} is thrown; under the same id it can be sent again.
     */
    Receipt send(Event event);

    /** Sends the event to one instance, which keeps it until a wait takes it. */
    Receipt sendTo(String instanceId, Event event);

    /** The event's id, and whether all who care for it had accepted that id before. */
    record Receipt(String id, boolean duplicate) {}
}
