package dev.sluice.internal.runtime.repair;

import dev.sluice.SluiceException;
import dev.sluice.internal.flow.Reach;
import dev.sluice.internal.operation.InstanceDecisions;
import dev.sluice.internal.runtime.commit.Catalog;
import dev.sluice.internal.runtime.commit.Decider;
import dev.sluice.internal.runtime.commit.Request;
import dev.sluice.internal.runtime.search.ChildFilters;
import dev.sluice.internal.runtime.support.NodeBase;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.query.InstanceFilter;
import dev.sluice.internal.store.row.Skim;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Erases an instance with all that it has called, which may have been given its variables. */
public final class Deletion {
    private static final int BATCH = 200;

    private final NodeBase node;
    private final Catalog catalog;
    private final Decider decider;
    private final @Nullable String author;

    public Deletion(NodeBase node, Catalog catalog, Decider decider, @Nullable String author) {
        this.node = node;
        this.catalog = catalog;
        this.decider = decider;
        this.author = author;
    }

    /** The instance goes last, so that a deletion that was cut off can be asked for again. */
    public void delete(String id) {
        decider.decide(Request.by(author), facts -> InstanceDecisions.cancel(facts, id));
        List<InstanceFilter> children = childrenOf(id);
        children.forEach(this::deleteAll);
        decider.decide(Request.by(author), facts -> InstanceDecisions.erase(facts, id, Long.MAX_VALUE));
        // A round of its call may have been under way. From here on, the call's own cancellation sees to that.
        children.forEach(this::deleteAll);
    }

    /** Whoever let it call another team's flow made those children its own. */
    private List<InstanceFilter> childrenOf(String id) {
        return new ChildFilters(node, catalog)
                .narrow(new InstanceFilter(), id, Reach.ALL)
                .toList();
    }

    public void deleteAll(InstanceFilter instances) {
        for (InstanceTable table : List.of(InstanceTable.LIVE, InstanceTable.FINISHED)) {
            List<InstanceRow> batch = List.of();
            do {
                batch = node.store.skimInstances(
                        table,
                        instances,
                        batch.isEmpty() ? null : batch.getLast().position(),
                        BATCH,
                        Skim.MANY);
                // Those that call others go one at a time, or the threads would multiply with each level.
                Map<Boolean, List<String>> byCalling = batch.stream()
                        .map(InstanceRow::id)
                        .collect(Collectors.partitioningBy(
                                child -> !childrenOf(child).isEmpty()));
                byCalling.getOrDefault(true, List.of()).forEach(this::deleteUnlessGone);
                node.threads.forEach(byCalling.getOrDefault(false, List.of()), this::deleteUnlessGone);
            } while (batch.size() == BATCH);
        }
    }

    public void deleteUnlessGone(String id) {
        try {
            delete(id);
        } catch (SluiceException e) {
            if (e.code() != SluiceException.Code.NOT_FOUND) {
                throw e;
            }
        }
    }
}
