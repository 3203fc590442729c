package dev.sluice.internal.runtime.throttle;

import dev.sluice.internal.json.NotUnderstood;
import dev.sluice.internal.runtime.commit.Catalog;
import dev.sluice.internal.runtime.support.Lanes;
import dev.sluice.internal.runtime.support.NodeBase;
import dev.sluice.internal.state.FlowState;
import dev.sluice.internal.state.QueueName;
import dev.sluice.internal.state.throttle.Line;
import dev.sluice.internal.state.throttle.Permit;
import dev.sluice.internal.state.throttle.ThrottleState;
import dev.sluice.internal.store.row.Batch;
import dev.sluice.internal.store.row.Skim;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskState;
import dev.sluice.internal.store.task.TaskUpdate;
import dev.sluice.internal.store.unit.CommitResult;
import dev.sluice.internal.store.unit.Guard;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Claims from a queue that is under a throttle. One unit of work leases the tasks, writes their permits and counts their
 * starts, and it holds only if nobody has claimed under the throttle since it was read.
 */
public final class ThrottledClaims {
    private static final Logger LOG = LoggerFactory.getLogger(ThrottledClaims.class);

    /** How long a share is kept for one who was put off, from the time at which it could have had it. */
    private static final long PATIENCE_MILLIS = 3_000;

    /** An attempt begins a moment after its claim. Allowing this much for that spares most of them a correction. */
    private static final long USUAL_DELAY_MILLIS = 40;

    private static final int MOST_TRIES = 8;

    private final NodeBase node;
    private final Catalog catalog;
    private final Permits permits;
    private final Runnable wakeOthers;
    private final Lanes lanes;

    /** {@code wakeOthers} has all who wait for a throttle ask again. */
    public ThrottledClaims(NodeBase node, Catalog catalog, Permits permits, Runnable wakeOthers) {
        this.node = node;
        this.catalog = catalog;
        this.permits = permits;
        this.wakeOthers = wakeOthers;
        this.lanes = new Lanes(node.threads::newLock);
    }

    /** {@code rivals} are the other queues with work due that the same taker is about to ask for. */
    public Claimed claim(QueueName queue, int limit, TaskState lock, List<QueueName> rivals) {
        String throttle = Objects.requireNonNull(queue.throttle());
        return lanes.inside(throttle, () -> {
            try {
                permits.storeCorrections(throttle);
                for (int tries = 0; tries < MOST_TRIES; tries++) {
                    FlowState flow = catalog.cached(queue.flow());
                    Claimed claimed = flow == null || flow.stopped()
                            ? Claimed.of(List.of())
                            : new Try(throttle, flow, queue, limit).claim(lock, rivals);
                    if (claimed != null) {
                        return claimed;
                    }
                }
                return new Claimed(List.of(), Claimed.Hindrance.SPENT, node.now());
            } catch (NotUnderstood e) {
                LOG.debug("The tasks under throttle {} are left to another node", throttle, e);
                return new Claimed(List.of(), Claimed.Hindrance.SPENT, Long.MAX_VALUE);
            }
        });
    }

    /** One reading of the throttle, and the claim that rests on it. */
    private final class Try {
        private final FlowState flow;
        private final QueueName queue;
        private final int limit;
        private final ThrottleState state;
        private final long now;

        Try(String throttle, FlowState flow, QueueName queue, int limit) {
            this.flow = flow;
            this.queue = queue;
            this.limit = limit;
            // It is read before the permits: whoever adds one of those after that makes this try fail.
            this.state = ThrottleState.of(throttle, node.store.findDocument(ThrottleState.keyOf(throttle)));
            this.now = node.now();
        }

        /** Null if another came first. */
        @Nullable
        Claimed claim(TaskState lock, List<QueueName> rivals) {
            List<QueueName> askers = Stream.concat(Stream.of(queue), rivals.stream())
                    .filter(asker -> state.name().equals(asker.throttle()))
                    .toList();
            int free = free();
            Line waiting = state.line().endingBy(patientUntil(state)).keeping(want -> want.until() > now);
            int share = joined(waiting, askers, state).shareOf(queue, free);
            if (share < Math.min(limit, free)) {
                waiting = waiting.keeping(want -> askers.contains(want.name()) || hasWork(want.name()));
                share = joined(waiting, askers, state).shareOf(queue, free);
            }
            List<TaskRow> due =
                    share == 0 ? List.of() : node.store.findDueTasks(queue.table(), queue.text(), now, share);
            boolean hasMore = Batch.isFull(due, share);
            boolean isHeldBack = hasMore && due.size() < limit;

            // A clock that a test moves stands still from the claim to the start.
            long expectedBy = node.now() + (node.settings.clock == null ? USUAL_DELAY_MILLIS : 0);
            ThrottleState next = state.withStarts(state.starts().plus(expectedBy, due.size()), now);
            Line line = joined(waiting, isHeldBack ? askers : List.of(queue), next)
                    .afterServing(queue, due.size())
                    .keeping(want -> isHeldBack || !want.name().equals(queue))
                    .bounded();
            List<TaskRow> leased = due.isEmpty() && line.isMuchLike(state.line(), PATIENCE_MILLIS / 2)
                    ? due
                    : lease(due, lock, next.withLine(line), expectedBy);
            if (leased == null) {
                return null;
            }
            if (due.size() < share && !line.wants().isEmpty()) {
                // The rest of its share is for the others or, if its tasks are large, for its next claim.
                wakeOthers.run();
            }
            if (!isHeldBack) {
                return Claimed.of(leased);
            }
            return new Claimed(
                    leased,
                    due.size() == free ? Claimed.Hindrance.SPENT : Claimed.Hindrance.OTHERS_FIRST,
                    next.opensAt() > now ? next.opensAt() : Long.MAX_VALUE);
        }

        private int free() {
            int free = state.leftOfRate(now);
            Integer concurrent = state.concurrent();
            return free == 0 || concurrent == null
                    ? free
                    : Math.clamp((long) concurrent - permits.count(state.name(), now), 0, free);
        }

        private Line joined(Line line, List<QueueName> askers, ThrottleState throttle) {
            long until = patientUntil(throttle);
            return line.joinedBy(askers.stream()
                    .map(asker -> new Line.Want(asker.text(), limit, until))
                    .toList());
        }

        private long patientUntil(ThrottleState throttle) {
            return Math.max(now, throttle.opensAt()) + PATIENCE_MILLIS;
        }

        /** Nothing is kept for a queue that has been emptied, or whose flow has been stopped. */
        private boolean hasWork(QueueName other) {
            return !node.store
                            .skimDueTasks(other.table(), other.text(), now, 1, Skim.MANY)
                            .isEmpty()
                    && catalog.refresh(other.flow())
                            .filter(current -> !current.stopped())
                            .isPresent();
        }

        private @Nullable List<TaskRow> lease(List<TaskRow> due, TaskState lock, ThrottleState next, long expectedBy) {
            TaskState leased = new TaskState(
                    lock.status(),
                    lock.dueAt(),
                    Permit.tokenUnder(state.name(), Objects.requireNonNull(lock.token())),
                    lock.owner());
            UnitOfWork.Builder unit = next.putInto(UnitOfWork.builder(flow.key(), now))
                    .guard(new Guard.Generation(flow.key(), flow.generation()));
            for (TaskRow task : due) {
                unit.guard(new Guard.Task(
                                task.id(),
                                task.content().revision(),
                                null,
                                task.state().dueAt()))
                        .updateTask(new TaskUpdate(task.id(), task.content(), leased))
                        .put(Permit.of(task.with(leased).lease(), leased.dueAt()));
            }
            CommitResult result = node.committer.apply(unit.build());
            if (result instanceof CommitResult.Failed failed) {
                throw failed.cause();
            }
            if (result instanceof CommitResult.Conflict conflict) {
                if (conflict.guard() instanceof Guard.Generation) {
                    catalog.refreshAll(List.of(flow.key()));
                }
                return null;
            }
            List<TaskRow> tasks = due.stream().map(task -> task.with(leased)).toList();
            tasks.forEach(
                    task -> permits.hold(task.lease(), Permit.of(task.lease(), leased.dueAt()), expectedBy, state));
            return tasks;
        }
    }
}
