package dev.sluice.internal.runtime.chore;

import dev.sluice.SluiceException;
import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.lookup.Slice;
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
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One stretch of work on all the instances that a source finds, newest first. Its workers take turns at finding the
 * next batch, so that one reads or decides while another commits. While the node has other work, the stretch is short,
 * and takes a third of the time at most. A chore that stores where each has ended makes the whole durable.
 */
final class Sweep {
    static final int BATCH = 256;

    private static final int BATCHES_AT_ONCE = 3;
    static final int BATCHES_PER_STRETCH = 24;
    private static final long LONGEST_REST_NANOS = Duration.ofSeconds(2).toNanos();

    /** Gives up to about {@link #BATCH} instances past a place. */
    interface Source {
        Slice<InstanceRow> after(@Nullable Position place);
    }

    private final NodeBase node;
    private final Decider decider;
    private final Source source;
    private final Lock finding;
    private final LongAdder ownCommits = new LongAdder();
    private final long commitsBefore;
    private int batches;
    private @Nullable Position after;
    private boolean hasMore = true;
    private boolean givesWay = true;

    /** Of the live ones that match. */
    Sweep(NodeBase node, Decider decider, InstanceFilter filter, @Nullable Position after) {
        this(node, decider, over(node.store, InstanceTable.LIVE, filter), after);
    }

    Sweep(NodeBase node, Decider decider, Source source, @Nullable Position after) {
        this.node = node;
        this.decider = decider;
        this.source = source;
        this.after = after;
        this.finding = node.threads.newLock();
        this.commitsBefore = decider.commits();
    }

    /** Hands the work batch after batch, which it takes to {@link #decideEach}. Gives whether there are more. */
    boolean run(Consumer<List<InstanceRow>> work) {
        long began = System.nanoTime();
        node.threads.forEach(IntStream.range(0, BATCHES_AT_ONCE).boxed().toList(), worker -> {
            for (List<InstanceRow> batch = nextBatch(); batch != null; batch = nextBatch()) {
                if (!batch.isEmpty()) {
                    work.accept(batch);
                }
            }
        });
        if (hasMore && givesWay && othersAreBusy()) {
            restAfter(node, began);
        }
        return hasMore;
    }

    /** Leaves others twice the time that work which began then has taken. */
    static void restAfter(NodeBase node, long beganNanos) {
        node.threads.rest(Math.min(2 * (System.nanoTime() - beganNanos), LONGEST_REST_NANOS));
    }

    /** For a stretch that a caller is waiting for. */
    void giveNoWay() {
        givesWay = false;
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
        return forEach(
                rows,
                (row, known) -> decider.decide(request.get().knowing(known), facts -> decision.apply(facts, row.id())),
                passedOver);
    }

    /** The same for work that is given what is known of its instance, and says whether it has made a commit. */
    List<String> forEach(
            List<InstanceRow> rows,
            BiPredicate<InstanceRow, Consumer<Facts>> work,
            BiConsumer<InstanceRow, RuntimeException> passedOver) {
        Function<InstanceRow, Consumer<Facts>> known = withTasks(node.store, rows);
        Set<String> changed = new ConcurrentSkipListSet<>();
        // Counted beforehand, so that its commits are never taken for those of others.
        ownCommits.add(rows.size());
        node.threads.forEach(rows, row -> {
            try {
                if (work.test(row, known.apply(row))) {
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

    /** For work that makes more than one commit for an instance. */
    void countOwnCommit() {
        ownCommits.increment();
    }

    static Source over(QueryRepository store, InstanceTable table, InstanceFilter filter) {
        return place -> {
            List<InstanceRow> rows = store.skimInstances(table, filter, place, BATCH, Skim.MANY);
            return new Slice<>(rows, rows.size() == BATCH ? rows.getLast().position() : null);
        };
    }

    /** Reads the tasks of the small instances at once, and gives the facts of each. The decision reads a large one. */
    static Function<InstanceRow, Consumer<Facts>> withTasks(QueryRepository store, List<InstanceRow> rows) {
        Map<String, List<TaskRow>> tasks = SmallVisits.of(
                store,
                rows.stream()
                        .filter(row -> row.isWhole() && row.endedAt() == null)
                        .toList());
        return row -> facts -> {
            List<TaskRow> own = tasks.get(row.id());
            if (own != null) {
                facts.learn(new Read.LiveInstance(row.id()), Optional.of(row));
                facts.learn(new Read.TasksOf(row.id()), own);
            }
        };
    }

    /** Null at the end of the stretch. */
    private @Nullable List<InstanceRow> nextBatch() {
        finding.lock();
        try {
            if (!hasMore || batches == BATCHES_PER_STRETCH || (batches > 0 && mustGiveWay())) {
                return null;
            }
            Slice<InstanceRow> batch = source.after(after);
            batches++;
            hasMore = batch.next() != null;
            after = hasMore
                    ? batch.next()
                    : batch.rows().isEmpty() ? after : batch.rows().getLast().position();
            return batch.rows();
        } finally {
            finding.unlock();
        }
    }

    private boolean mustGiveWay() {
        return givesWay && (othersAreBusy() || !node.isAccepting());
    }

    private boolean othersAreBusy() {
        return decider.commits() - commitsBefore > ownCommits.sum() + ownCommits.sum() / 16;
    }
}
