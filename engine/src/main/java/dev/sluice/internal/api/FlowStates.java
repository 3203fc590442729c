package dev.sluice.internal.api;

import dev.sluice.internal.runtime.Node;
import dev.sluice.internal.runtime.Scans;
import dev.sluice.internal.state.FlowState;
import dev.sluice.internal.state.SinkList;
import dev.sluice.internal.store.QueryRepository;
import dev.sluice.internal.store.Shelf;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** The states of flows as they are stored, each read once. It is for one request. */
final class FlowStates {
    private final Node node;
    private final Map<String, FlowState> byKey = new HashMap<>();

    FlowStates(Node node) {
        this.node = node;
    }

    static Stream<FlowState> all(QueryRepository store) {
        return Scans.all(store, Shelf.FLOW_STATES.key(""))
                .filter(document -> !document.key().equals(SinkList.KEY))
                .map(FlowState::of);
    }

    FlowState of(String key) {
        return byKey.computeIfAbsent(
                key, unread -> node.catalog.refresh(key).orElseGet(() -> FlowState.unpublished(key)));
    }
}
