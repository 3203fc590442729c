package dev.sluice.internal.runtime.chore;

import dev.sluice.internal.operation.ChoreDecisions;
import dev.sluice.internal.operation.IndexDecisions;
import dev.sluice.internal.runtime.commit.Catalog;
import dev.sluice.internal.runtime.commit.Decider;
import dev.sluice.internal.runtime.commit.Request;
import dev.sluice.internal.runtime.support.NodeBase;
import dev.sluice.internal.state.Chore;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.step.ChoreContext;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.query.InstanceFilter;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.Shelf;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings a flow's indexes in line with a version that has changed which variables it indexes. */
final class Reindexing {
    private static final Logger LOG = LoggerFactory.getLogger(Reindexing.class);

    private final NodeBase node;
    private final Catalog catalog;
    private final Decider decider;

    Reindexing(NodeBase node, Catalog catalog, Decider decider) {
        this.node = node;
        this.catalog = catalog;
        this.decider = decider;
    }

    /** Does one stretch. Live instances come first, so that one that finishes meanwhile is not missed. */
    boolean advance(ChoreContext run, Chore.Reindex chore) {
        String flow = run.task().flow();
        if (chore.after() == null) {
            node.store.awaitEarlierGenerations();
        }
        for (String dropped : chore.dropped()) {
            if (Clearing.some(run, Shelf.VARIABLE_INDEX.key(dropped), entries -> {})) {
                return run.continueWith(chore);
            }
        }
        if (catalog.refresh(flow)
                .filter(state -> state.indexes().containsValue(chore.generation()))
                .isEmpty()) {
            return run.finish();
        }
        InstanceFilter all = new InstanceFilter();
        all.flow = flow;
        Sweep sweep = new Sweep(node, decider, Sweep.over(node.store, chore.table(), all), chore.after());
        boolean isLive = chore.table() == InstanceTable.LIVE;
        if (sweep.run(rows -> enter(run, sweep, rows))) {
            return run.continueWith(new Chore.Reindex(chore.generation(), List.of(), chore.table(), sweep.after()));
        } else if (isLive) {
            return run.continueWith(new Chore.Reindex(chore.generation(), List.of(), InstanceTable.FINISHED, null));
        }
        Document built = new Document(Names.indexBuilt(flow, chore.generation()), 1, null, "");
        return run.conclude(facts -> ChoreDecisions.finish(facts, run.task(), unit -> unit.put(built)));
    }

    private void enter(ChoreContext run, Sweep sweep, List<InstanceRow> rows) {
        sweep.forEach(
                rows,
                (row, known) -> {
                    if (row.endedAt() == null) {
                        return decider.decide(
                                Request.ofEngine().inlineOnlyIf(false).knowing(known),
                                facts -> IndexDecisions.enterLive(facts, row.id()));
                    }
                    List<Document> entries =
                            run.decide(facts -> IndexDecisions.enterFinished(facts, row.flow(), row.id()));
                    if (!entries.isEmpty()
                            && node.store
                                    .findHead(InstanceTable.FINISHED, row.id())
                                    .isEmpty()) {
                        Clearing.delete(run, entries);
                    }
                    return !entries.isEmpty();
                },
                (row, fault) -> LOG.error(
                        "Instance {} of flow {} is left out of the flow's index", row.id(), row.flow(), fault));
    }
}
