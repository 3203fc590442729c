package dev.sluice.internal.api.request;

import dev.sluice.internal.runtime.Node;
import dev.sluice.internal.state.FlowState;
import java.util.HashMap;
import java.util.Map;

/** The states of flows as they are stored, each read once. It is for one request. */
public final class FlowStates {
    private final Node node;
    private final Map<String, FlowState> byKey = new HashMap<>();

    public FlowStates(Node node) {
        this.node = node;
    }

    public FlowState of(String key) {
        return byKey.computeIfAbsent(
                key, unread -> node.catalog.refresh(key).orElseGet(() -> FlowState.unpublished(key)));
    }
}
