package dev.sluice.internal.runtime.chore;

import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.operation.ChoreDecisions;
import dev.sluice.internal.operation.InstanceDecisions;
import dev.sluice.internal.runtime.commit.Catalog;
import dev.sluice.internal.runtime.commit.Decider;
import dev.sluice.internal.runtime.commit.Request;
import dev.sluice.internal.runtime.support.NodeBase;
import dev.sluice.internal.state.Chore;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.step.ChoreContext;
import dev.sluice.internal.store.query.InstanceFilter;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.Position;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes a rollout through a flow's instances in batches. */
final class Rollouts {
    private static final Logger LOG = LoggerFactory.getLogger(Rollouts.class);

    private final NodeBase node;
    private final Catalog catalog;
    private final Decider decider;

    Rollouts(NodeBase node, Catalog catalog, Decider decider) {
        this.node = node;
        this.catalog = catalog;
        this.decider = decider;
    }

    /** Does some batches. Gives false if the chore's lease was lost. */
    boolean advance(ChoreContext run, Chore.RollOut chore) {
        TaskRow task = run.task();
        if (catalog.refresh(task.flow())
                .filter(flow -> flow.rollouts().size() == chore.rollout())
                .isEmpty()) {
            // A later rollout takes every instance through this one as well, or else the flow has been deleted.
            return run.finish();
        }
        if (chore.after() == null) {
            node.store.awaitEarlierGenerations();
        }
        Sweep sweep = new Sweep(node, decider, behind(task.flow(), chore.rollout()), chore.after());
        boolean hasMore = sweep.run(batch -> sweep.decideEach(
                batch,
                Request::ofEngine,
                InstanceDecisions::catchUp,
                (row, fault) -> LOG.error(
                        "The rollout passes over instance {} of flow {}; its next step tries again",
                        row.id(),
                        row.flow(),
                        fault)));
        Chore rest = new Chore.RollOut(chore.rollout(), sweep.after());
        if (hasMore || clearEarlierLists(task.flow(), chore.rollout())) {
            return run.continueWith(rest);
        }
        Document done = new Document(Names.rolloutDone(task.flow(), chore.rollout()), 1, null, "");
        return run.conclude(facts -> ChoreDecisions.finish(facts, task, unit -> unit.put(done)));
    }

    /** Removes some of the blocked instances that earlier rollouts listed, and gives whether there were any. */
    private boolean clearEarlierLists(String flow, int rollout) {
        String current = Names.blocked(flow, rollout).id();
        List<Document> earlier =
                node.store.scanDocuments(Shelf.ROLLOUTS, Names.blocked(flow).id(), null, 4 * Sweep.BATCH).stream()
                        .filter(entry -> Position.compareText(entry.id(), current) < 0)
                        .toList();
        return !earlier.isEmpty()
                && decider.decide(Request.ofEngine(), facts -> {
                    UnitOfWork.Builder unit = UnitOfWork.builder(flow, facts.now());
                    earlier.forEach(entry -> unit.delete(entry.key()));
                    return new Decision.Commit<>(unit.build(), true);
                });
    }

    static InstanceFilter behind(String flow, int rollout) {
        InstanceFilter filter = new InstanceFilter();
        filter.flow = flow;
        filter.rolloutBelow = rollout;
        return filter;
    }
}
