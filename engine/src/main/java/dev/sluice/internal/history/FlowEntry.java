package dev.sluice.internal.history;

import com.fasterxml.jackson.annotation.JsonTypeName;
import org.jspecify.annotations.Nullable;

/** What happened to a flow. */
public sealed interface FlowEntry extends Entry {
    @JsonTypeName("flow.published")
    record Published(int version, String inFlight) implements FlowEntry {}

    @JsonTypeName("flow.stopped")
    record Stopped() implements FlowEntry {}

    @JsonTypeName("flow.started")
    record Started() implements FlowEntry {}

    @JsonTypeName("flow.deleted")
    record Deleted() implements FlowEntry {}

    @JsonTypeName("event.dropped")
    record EventDropped(String id, String type, @Nullable String key) implements FlowEntry {}
}
