package dev.sluice.internal.runtime.chore;

import dev.sluice.SluiceException;
import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.lookup.SmallVisits;
import dev.sluice.internal.runtime.commit.Decider;
import dev.sluice.internal.runtime.commit.Request;
import dev.sluice.internal.runtime.support.NodeBase;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.query.InstanceFilter;
import dev.sluice.internal.store.query.QueryRepository;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.Position;
import dev.sluice.internal.store.row.Skim;
import dev.sluice.internal.store.task.TaskRow;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.Lock;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One stretch of work on all the live instances that match a filter, newest first. Its workers take turns at finding the
 * next batch, so that one reads or decides while another commits. While the node has other work, the stretch is short,
 * and takes a third of the time at most. A chore that stores where each has ended makes the whole durable.
 */
final class Sweep {
    static final int BATCH = 256;

    private static final int BATCHES_AT_ONCE = 3;
    private static final int BATCHES_PER_STRETCH = 24;
    private static final long LONGEST_REST_NANOS = Duration.ofSeconds(2).toNanos();

    private final NodeBase node;
    private final Decider decider;
    private final InstanceFilter filter;
    private final Lock finding;
    private final LongAdder ownCommits = new LongAdder();
    private final long commitsBefore;
    private int batches;
    private @Nullable Position after;
    private boolean hasMore = true;

    Sweep(NodeBase node, Decider decider, InstanceFilter filter, @Nullable Position after) {
        this.node = node;
        this.decider = decider;
        this.filter = filter;
        this.after = after;
        this.finding = node.threads.newLock();
        this.commitsBefore = decider.commits();
    }

    /** Hands the work batch after batch, which it takes to {@link #decideEach}. Gives whether there are more. */
    boolean run(Consumer<List<InstanceRow>> work) {
        long began = System.nanoTime();
        node.threads.forEach(IntStream.range(0, BATCHES_AT_ONCE).boxed().toList(), worker -> {
            for (List<InstanceRow> batch = nextBatch(); !batch.isEmpty(); batch = nextBatch()) {
                work.accept(batch);
            }
        });
        if (hasMore && othersAreBusy()) {
            node.threads.rest(Math.min(2 * (System.nanoTime() - began), LONGEST_REST_NANOS));
        }
        return hasMore;
    }

    /** Where the next stretch begins. */
    @Nullable
    Position after() {
        return after;
    }

    /**
     * Makes the decision for all side by side, and gives the ids of those for which it answered true. An instance on which
     * the engine fails is passed over.
     */
    List<String> decideEach(
            List<InstanceRow> rows,
            Supplier<Request> request,
            BiFunction<Facts, String, Decision<Boolean>> decision,
            BiConsumer<InstanceRow, RuntimeException> passedOver) {
        Function<InstanceRow, Consumer<Facts>> known = withTasks(node.store, rows);
        Set<String> changed = new ConcurrentSkipListSet<>();
        // Counted beforehand, so that its commits are never taken for those of others.
        ownCommits.add(rows.size());
        node.threads.forEach(rows, row -> {
            try {
                if (decider.decide(request.get().knowing(known.apply(row)), facts -> decision.apply(facts, row.id()))) {
                    changed.add(row.id());
                } else {
                    ownCommits.decrement();
                }
            } catch (RuntimeException e) {
                if (e instanceof SluiceException refusal && refusal.code() == SluiceException.Code.UNAVAILABLE) {
                    throw e;
                }
                passedOver.accept(row, e);
            }
        });
        return List.copyOf(changed);
    }

    static List<InstanceRow> batchAfter(QueryRepository store, InstanceFilter filter, @Nullable Position after) {
        return store.skimInstances(InstanceTable.LIVE, filter, after, BATCH, Skim.MANY);
    }

    /** Reads the tasks of the small instances at once, and gives the facts of each. The decision reads a large one. */
    static Function<InstanceRow, Consumer<Facts>> withTasks(QueryRepository store, List<InstanceRow> rows) {
        Map<String, List<TaskRow>> tasks =
                SmallVisits.of(store, rows.stream().filter(InstanceRow::isWhole).toList());
        return row -> facts -> {
            List<TaskRow> own = tasks.get(row.id());
            if (own != null) {
                facts.learn(new Read.LiveInstance(row.id()), Optional.of(row));
                facts.learn(new Read.TasksOf(row.id()), own);
            }
        };
    }

    private List<InstanceRow> nextBatch() {
        finding.lock();
        try {
            if (!hasMore || batches == BATCHES_PER_STRETCH || (batches > 0 && mustGiveWay())) {
                return List.of();
            }
            List<InstanceRow> batch = batchAfter(node.store, filter, after);
            batches++;
            hasMore = batch.size() == BATCH;
            after = batch.isEmpty() ? after : batch.getLast().position();
            return batch;
        } finally {
            finding.unlock();
        }
    }

    private boolean mustGiveWay() {
        return othersAreBusy() || !node.isAccepting();
    }

    private boolean othersAreBusy() {
        return decider.commits() - commitsBefore > ownCommits.sum() + ownCommits.sum() / 16;
    }
}
