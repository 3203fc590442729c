package dev.sluice.internal.runtime.search;

import dev.sluice.internal.flow.Action;
import dev.sluice.internal.flow.Reach;
import dev.sluice.internal.history.StoredEntry;
import dev.sluice.internal.runtime.commit.Catalog;
import dev.sluice.internal.runtime.support.NodeBase;
import dev.sluice.internal.state.InstanceBody;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.query.InstanceFilter;
import dev.sluice.internal.store.query.TimeRange;
import dev.sluice.internal.store.row.OutboxRow;
import dev.sluice.internal.store.row.Skim;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds an instance's children. Only their bodies name it, so the index that serves is that of each flow that it calls,
 * over the time that it has lived.
 */
public final class ChildFilters {
    /** Covers the nodes' clocks, and a child whose start was under way as its parent ended. */
    private static final long MARGIN_MILLIS = 60_000;

    private final NodeBase node;
    private final Catalog catalog;

    public ChildFilters(NodeBase node, Catalog catalog) {
        this.catalog = catalog;
        this.node = node;
    }

    /** One filter for each flow that may have children that match. */
    public Stream<InstanceFilter> narrow(InstanceFilter wanted, String parentId, Reach reach) {
        return node
                .store
                .findHead(InstanceTable.LIVE, parentId)
                .or(() -> node.store.findHead(InstanceTable.FINISHED, parentId))
                .filter(parent -> reach.covers(parent.flow()))
                .stream()
                .flatMap(parent -> calledFlows(parent)
                        .filter(flow -> wanted.flow == null || wanted.flow.equals(flow))
                        .map(flow -> childrenIn(flow, parent, wanted)));
    }

    private static InstanceFilter childrenIn(String flow, InstanceRow parent, InstanceFilter wanted) {
        InstanceFilter children = wanted.copy();
        children.flow = flow;
        children.bodyHas = InstanceBody.namingParent(parent.id());
        children.started = new TimeRange(
                Math.max(wanted.started.from(), parent.startedAt() - MARGIN_MILLIS),
                Math.min(
                        wanted.started.before(),
                        parent.endedAt() == null ? Long.MAX_VALUE : parent.endedAt() + MARGIN_MILLIS));
        return children;
    }

    /** By any version that it may have been on. */
    private Stream<String> calledFlows(InstanceRow parent) {
        if (catalog.refresh(parent.flow()).isEmpty()) {
            return Stream.empty();
        }
        int first = node.store.skimOutbox(parent.id(), 0, 1, Skim.FEW).stream()
                .filter(OutboxRow::isWhole)
                .map(row -> StoredEntry.listOf(row.body()).getFirst().fields().get("version"))
                .filter(Integer.class::isInstance)
                .map(Integer.class::cast)
                .findFirst()
                .orElse(1);
        return IntStream.rangeClosed(first, parent.head().version())
                .boxed()
                .flatMap(version -> catalog.definition(parent.flow(), version).steps().values().stream())
                .flatMap(step -> step.action() instanceof Action.Call call ? Stream.of(call.flow()) : Stream.empty())
                .distinct();
    }
}
