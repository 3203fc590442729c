package dev.sluice.internal.runtime.chore;

import dev.sluice.internal.event.BroadcastDecisions;
import dev.sluice.internal.runtime.commit.Catalog;
import dev.sluice.internal.runtime.commit.Decider;
import dev.sluice.internal.runtime.commit.Request;
import dev.sluice.internal.runtime.support.NodeBase;
import dev.sluice.internal.state.BroadcastCount;
import dev.sluice.internal.state.Chore;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.step.ChoreContext;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.query.InstanceFilter;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.Skim;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes a flow's broadcasts of one type through its instances. Those sent meanwhile share the next pass. */
final class BroadcastPasses {
    private static final Logger LOG = LoggerFactory.getLogger(BroadcastPasses.class);

    /** The commit that ends a pass deletes them all. */
    private static final int MOST_BROADCASTS = 256;

    private final NodeBase node;
    private final Catalog catalog;
    private final Decider decider;

    BroadcastPasses(NodeBase node, Catalog catalog, Decider decider) {
        this.node = node;
        this.catalog = catalog;
        this.decider = decider;
    }

    /** Does some batches. Gives false if the chore's lease was lost. */
    boolean advance(ChoreContext run, Chore.Broadcast chore) {
        InstanceFilter all = new InstanceFilter();
        all.flow = run.task().flow();
        BroadcastCount count = catalog.refresh(run.task().flow())
                .map(flow -> flow.broadcastsOf(chore.type()))
                .orElse(BroadcastCount.NONE);
        if (!count.anyUnderWay() || chore.upTo() > count.sent()) {
            // Its flow has been deleted.
            return run.finish();
        }
        Chore.Broadcast pass = chore.after() == null ? begin(chore.type(), count) : chore;
        Read.One oldest = new Read.One(Names.broadcast(run.task().flow(), chore.type(), count.swept() + 1));
        Optional<Document> broadcast = oldest.from(node.store);
        // Handlers take their turns at the node's slots, or hundreds would run at once.
        Supplier<Request> request = () -> Request.ofEngine()
                .trustingAnswer()
                .inlineOnlyIf(false)
                .knowing(facts -> facts.learn(oldest, broadcast));
        Sweep sweep = new Sweep(node, decider, all, pass.after());
        return sweep.run(batch -> reachAll(sweep, batch, pass, request))
                ? run.continueWith(new Chore.Broadcast(pass.type(), pass.upTo(), sweep.after()))
                : run.conclude(facts -> BroadcastDecisions.endPass(facts, run.task(), pass));
    }

    private Chore.Broadcast begin(String type, BroadcastCount count) {
        node.store.awaitEarlierGenerations();
        return new Chore.Broadcast(type, Math.min(count.sent(), count.swept() + MOST_BROADCASTS), null);
    }

    /** An instance may need several commits, so those that have had one are looked at again. */
    private void reachAll(Sweep sweep, List<InstanceRow> batch, Chore.Broadcast pass, Supplier<Request> request) {
        List<InstanceRow> rows = batch;
        while (!rows.isEmpty()) {
            List<String> changed = sweep.decideEach(
                    rows,
                    request,
                    (facts, id) -> BroadcastDecisions.reach(facts, id, pass),
                    (row, fault) ->
                            LOG.error("A broadcast passes over instance {} of flow {}", row.id(), row.flow(), fault));
            rows = changed.isEmpty() ? List.of() : node.store.skimInstances(InstanceTable.LIVE, changed, Skim.MANY);
        }
    }
}
