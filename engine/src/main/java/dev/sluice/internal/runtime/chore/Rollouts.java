package dev.sluice.internal.runtime.chore;

import dev.sluice.Change;
import dev.sluice.Preview;
import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.decision.GivenEvents;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.operation.ChoreDecisions;
import dev.sluice.internal.operation.InstanceDecisions;
import dev.sluice.internal.rollout.CatchUp;
import dev.sluice.internal.runtime.commit.Catalog;
import dev.sluice.internal.runtime.commit.Decider;
import dev.sluice.internal.runtime.commit.Request;
import dev.sluice.internal.runtime.support.NodeBase;
import dev.sluice.internal.state.Chore;
import dev.sluice.internal.state.FlowState;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.step.ChoreContext;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.query.InstanceFilter;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.Position;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes a rollout through a flow's instances in batches, or tells what one would do. */
public final class Rollouts {
    private static final Logger LOG = LoggerFactory.getLogger(Rollouts.class);
    private static final int MOST_REASONS = 50;
    private static final int SAMPLES = 5;

    private final NodeBase node;
    private final Catalog catalog;
    private final Decider decider;

    public Rollouts(NodeBase node, Catalog catalog, Decider decider) {
        this.node = node;
        this.catalog = catalog;
        this.decider = decider;
    }

    /** Runs the rollout's own decision on each instance, as if the flow were in the state {@code published}. */
    public Preview preview(FlowState published, FlowDefinition definition, List<Change> changes) {
        Tally tally = new Tally();
        GivenEvents given = new GivenEvents();
        Consumer<Facts> pretend = facts -> {
            facts.learnFlow(published.key(), Optional.of(published));
            facts.learnDefinition(published.version(), definition);
        };
        List<InstanceRow> batch = List.of();
        do {
            batch = Sweep.batchAfter(
                    node.store,
                    behind(published.key(), published.rollouts().size()),
                    batch.isEmpty() ? null : batch.getLast().position());
            List<InstanceRow> earlier = batch.stream()
                    .filter(row -> row.head().version() < published.version())
                    .toList();
            Function<InstanceRow, Consumer<Facts>> known = Sweep.withTasks(node.store, earlier);
            for (InstanceRow row : earlier) {
                effectOn(row, pretend.andThen(known.apply(row)), given)
                        .ifPresent(effect -> tally.add(row.id(), effect));
            }
        } while (batch.size() == Sweep.BATCH);
        return tally.preview(changes);
    }

    /** Does some batches. Gives false if the chore's lease was lost. */
    boolean advance(ChoreContext run, Chore.RollOut chore) {
        TaskRow task = run.task();
        if (catalog.refresh(task.flow()).orElseThrow().rollouts().size() > chore.rollout()) {
            // The later rollout takes every instance through this one as well.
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

    private static InstanceFilter behind(String flow, int rollout) {
        InstanceFilter filter = new InstanceFilter();
        filter.flow = flow;
        filter.rolloutBelow = rollout;
        return filter;
    }

    private Optional<CatchUp.Effect> effectOn(InstanceRow row, Consumer<Facts> known, GivenEvents given) {
        try {
            return decider.evaluate(
                    known,
                    facts -> facts.get(new Read.LiveInstance(row.id()))
                            .map(whole -> CatchUp.preview(facts, whole, given)));
        } catch (RuntimeException e) {
            // An instance that moved between the two reads is left out; a preview of a live flow is a moment's picture.
            if (node.store
                    .findInstance(InstanceTable.LIVE, row.id())
                    .filter(now -> now.head().equals(row.head()))
                    .isPresent()) {
                throw e;
            }
            return Optional.empty();
        }
    }

    private static final class Tally {
        private final Map<String, Long> blockedByReason = new LinkedHashMap<>();
        private final Map<String, List<String>> samples = new HashMap<>();
        private long instances;
        private long later;
        private long earlier;
        private long dueNow;
        private long blocked;

        void add(String instanceId, CatchUp.Effect effect) {
            instances += effect.affected() ? 1 : 0;
            later += effect.later();
            earlier += effect.earlier();
            dueNow += effect.dueNow();
            if (effect.blocked() != null) {
                blocked++;
                String reason = blockedByReason.size() < MOST_REASONS || blockedByReason.containsKey(effect.blocked())
                        ? effect.blocked()
                        : "Other reasons";
                if (blockedByReason.merge(reason, 1L, Long::sum) <= SAMPLES) {
                    samples.computeIfAbsent(reason, key -> new ArrayList<>()).add(instanceId);
                }
            }
        }

        Preview preview(List<Change> changes) {
            List<Preview.Detail> details = blockedByReason.entrySet().stream()
                    .map(reason -> new Preview.Detail(
                            reason.getKey(), reason.getValue(), samples.getOrDefault(reason.getKey(), List.of())))
                    .sorted(Comparator.comparingLong(Preview.Detail::instances).reversed())
                    .toList();
            return new Preview(changes, new Preview.Impact(instances, later, earlier, dueNow, blocked), details);
        }
    }
}
