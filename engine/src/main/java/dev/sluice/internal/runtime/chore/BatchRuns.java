package dev.sluice.internal.runtime.chore;

import dev.sluice.BatchRun;
import dev.sluice.SluiceException;
import dev.sluice.internal.batch.BatchDecisions;
import dev.sluice.internal.batch.StoredBatch;
import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.runtime.commit.Catalog;
import dev.sluice.internal.runtime.commit.Decider;
import dev.sluice.internal.runtime.commit.Request;
import dev.sluice.internal.runtime.repair.Deletion;
import dev.sluice.internal.runtime.repair.Restarts;
import dev.sluice.internal.runtime.search.Finder;
import dev.sluice.internal.runtime.support.NodeBase;
import dev.sluice.internal.runtime.upkeep.FlowCounters;
import dev.sluice.internal.state.Chore;
import dev.sluice.internal.state.FlowState;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.state.Reasons;
import dev.sluice.internal.step.ChoreContext;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.Position;
import dev.sluice.internal.store.row.Skim;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes batches, and their dry runs, through their instances by a {@link Sweep}. */
public final class BatchRuns {
    private static final Logger LOG = LoggerFactory.getLogger(BatchRuns.class);

    /** An instance that has changed this often between being found and being decided is left alone. */
    private static final int MOST_LOOKS = 50;

    private final NodeBase node;
    private final Catalog catalog;
    private final Decider decider;
    private final FlowCounters counters;

    public BatchRuns(NodeBase node, Catalog catalog, Decider decider, FlowCounters counters) {
        this.node = node;
        this.catalog = catalog;
        this.decider = decider;
        this.counters = counters;
    }

    /** Takes a dry run that is not stored as far as one stretch in each table goes. */
    public void tryOut(StoredBatch batch) {
        int table;
        do {
            table = batch.table;
            Stretch stretch = new Stretch(batch);
            stretch.sweep.giveNoWay();
            stretch.run();
        } while (batch.hasMore() && batch.table > table);
    }

    /** Does one stretch, or some of the clearing up. Gives false if the chore's lease was lost. */
    boolean advance(ChoreContext run, Chore.RunBatch chore) {
        StoredBatch batch = node.store
                .findDocument(StoredBatch.key(chore.id()))
                .map(StoredBatch::of)
                .orElse(null);
        if (batch == null) {
            return run.finish();
        }
        if (!batch.closed) {
            new Stretch(batch).run();
            return run.conclude(facts -> BatchDecisions.advance(facts, run.task(), batch));
        }
        node.store.awaitEarlierGenerations();
        long began = System.nanoTime();
        long commitsBefore = decider.commits();
        if (Clearing.some(run, batch.receipts(), receipts -> finishErasing(batch, receipts))) {
            if (decider.commits() > commitsBefore + 1) {
                Sweep.restAfter(node, began);
            }
            return run.continueWith(chore);
        }
        long counted = counters.read(batch.flow()).getOrDefault(batch.counter(), 0L);
        return run.conclude(facts -> BatchDecisions.end(facts, run.task(), batch.id, counted));
    }

    /** A node may have died between an instance's receipt and its erasure. */
    private void finishErasing(StoredBatch batch, List<Document> receipts) {
        if (batch.order.kind() == BatchRun.Kind.DELETE) {
            Set<Position> owed = receipts.stream().map(Names::positionOf).collect(Collectors.toSet());
            node
                    .store
                    .skimInstances(
                            InstanceTable.FINISHED,
                            receipts.stream().map(Document::body).toList(),
                            Skim.MANY)
                    .stream()
                    .filter(row -> owed.contains(row.position()))
                    .forEach(row -> deletionFor(batch).deleteUnlessGone(row.id()));
        }
    }

    private Deletion deletionFor(StoredBatch batch) {
        return new Deletion(node, catalog, decider, batch.startedBy);
    }

    /** It notes in its copy of the batch how far it has come. */
    private final class Stretch {
        private final StoredBatch batch;
        private final Finder finder;
        private final Sweep sweep;
        private final Reasons blocked;

        Stretch(StoredBatch batch) {
            this.batch = batch;
            this.finder = new Finder(
                    node, catalog, batch.criteria, List.of(batch.order.tables().get(batch.table)));
            this.sweep = new Sweep(node, decider, place -> finder.after(place, Sweep.BATCH), batch.after);
            this.blocked = new Reasons(batch.blocked);
        }

        void run() {
            LongAdder possible = new LongAdder();
            boolean hasMore = sweep.run(rows -> {
                if (batch.dryRun) {
                    sweep.forEach(
                            rows,
                            (row, known) -> {
                                possible.add(tryOn(row, known) ? 1 : 0);
                                return false;
                            },
                            this::block);
                } else {
                    change(rows);
                }
            });
            batch.done += possible.sum();
            batch.blocked = blocked.details();
            batch.after = hasMore ? sweep.after() : batch.first;
            batch.table += hasMore ? 0 : 1;
        }

        private boolean tryOn(InstanceRow row, Consumer<Facts> known) {
            Function<Facts, UnitOfWork> restart = restartOf(row);
            // The row and its tasks may have been read across a commit. If that makes it fail, they are read again.
            return decider.decide(Request.by(null).trustingAnswer().knowing(known), facts -> {
                facts.runNothingInline();
                return new Decision.Answer<>(
                        restart != null
                                ? restart.apply(facts).instance() != null
                                : row.endedAt() != null || BatchDecisions.tryOn(facts, batch.order, row.id()));
            });
        }

        private void change(List<InstanceRow> rows) {
            Optional<FlowState> flow = catalog.refresh(batch.flow());
            node.store
                    .findDocument(StoredBatch.key(batch.id))
                    .filter(document -> !StoredBatch.of(document).closed)
                    .ifPresent(open -> sweep.forEach(
                            rows,
                            (row, known) -> change(open, row, known.andThen(facts -> {
                                facts.learnFlow(batch.flow(), flow);
                                facts.learn(new Read.One(open.key()), Optional.of(open));
                                // Only a stretch that is done again finds one, and the guard then has it read.
                                facts.learn(new Read.One(batch.receipt(row)), Optional.empty());
                            })),
                            this::block));
        }

        private boolean change(Document open, InstanceRow found, Consumer<Facts> known) {
            BatchDecisions.Result result = decide(open, found, known);
            for (int looks = 1; result == BatchDecisions.Result.CHANGED; looks++) {
                if (looks == MOST_LOOKS) {
                    throw Rejections.stale("The instance was too busy, and changed each time that it was looked at");
                }
                result = finder.find(found.id())
                        .filter(row -> row.startedAt() == found.startedAt())
                        .map(row -> decide(open, row, facts -> {}))
                        .orElse(BatchDecisions.Result.PASSED_OVER);
            }
            if (result == BatchDecisions.Result.DONE && batch.order.kind() == BatchRun.Kind.DELETE) {
                sweep.countOwnCommit();
                deletionFor(batch).deleteUnlessGone(found.id());
            }
            return result == BatchDecisions.Result.DONE;
        }

        private BatchDecisions.Result decide(Document open, InstanceRow row, Consumer<Facts> known) {
            Function<Facts, UnitOfWork> restart = restartOf(row);
            // Handlers take their turns at the node's slots, or hundreds would run at once.
            return decider.decide(
                    Request.ofEngine()
                            .signedBy(batch.startedBy)
                            .inlineOnlyIf(false)
                            .knowing(known),
                    facts -> BatchDecisions.apply(facts, batch, open, row, restart));
        }

        private @Nullable Function<Facts, UnitOfWork> restartOf(InstanceRow row) {
            return batch.order.kind() == BatchRun.Kind.RESTART
                    ? new Restarts(node, catalog).of(row, batch.order.step())
                    : null;
        }

        private void block(InstanceRow row, RuntimeException fault) {
            if (fault instanceof SluiceException) {
                blocked.add(Rejections.brief(fault.getMessage()), row.id());
            } else {
                LOG.error("Batch {} passes over instance {} of flow {}", batch.id, row.id(), row.flow(), fault);
                blocked.add("The engine failed on the instance; see the node's log", row.id());
            }
        }
    }
}
