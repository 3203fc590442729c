package dev.sluice.internal.api.request;

import dev.sluice.internal.lookup.Scans;
import dev.sluice.internal.runtime.Node;
import dev.sluice.internal.state.FlowState;
import dev.sluice.internal.state.SinkList;
import dev.sluice.internal.store.query.QueryRepository;
import dev.sluice.internal.store.row.Shelf;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** The states of flows as they are stored, each read once. It is for one request. */
public final class FlowStates {
    private final Node node;
    private final Map<String, FlowState> byKey = new HashMap<>();

    public FlowStates(Node node) {
        this.node = node;
    }

    public static Stream<FlowState> all(QueryRepository store) {
        return Scans.all(store, Shelf.FLOW_STATES.key(""))
                .filter(document -> !document.key().equals(SinkList.KEY))
                .map(FlowState::of);
    }

    public FlowState of(String key) {
        return byKey.computeIfAbsent(
                key, unread -> node.catalog.refresh(key).orElseGet(() -> FlowState.unpublished(key)));
    }
}
