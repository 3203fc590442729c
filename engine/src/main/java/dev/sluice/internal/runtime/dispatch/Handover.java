package dev.sluice.internal.runtime.dispatch;

import dev.sluice.Fetch;
import dev.sluice.internal.runtime.commit.Admission;
import dev.sluice.internal.runtime.commit.Catalog;
import dev.sluice.internal.runtime.support.NodeBase;
import dev.sluice.internal.runtime.support.Room;
import dev.sluice.internal.state.QueueName;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.task.Lease;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskStatus;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Leases the tasks that a worker's answers lead to in the commits of those answers, if the worker is asking for more at the
 * same time. Such a task needs no claim and no read. It passes no other, since places are kept for all that were waiting.
 */
public final class Handover {
    /** {@code instance} is as the commit left it, if that is known, small, and has no other path that may have changed it since. */
    record Successor(TaskRow task, @Nullable InstanceRow instance) {}

    /** How many tasks are due for the worker, up to as many as it asks for, and their highest priority. */
    record Backlog(int tasks, int priority) {
        static final Backlog NONE = new Backlog(0, Integer.MIN_VALUE);

        Backlog plus(int more, QueueName queue) {
            return new Backlog(tasks + more, Math.max(priority, queue.priority()));
        }
    }

    final Fetch fetch;
    final Predicate<String> isOfWorkersFlow;

    private final NodeBase node;
    private final Catalog catalog;
    private final Leases leases;
    private final Predicate<QueueName> mayTakeFrom;
    private final List<Successor> successors = new ArrayList<>();
    private final List<Lease> unconfirmed = new ArrayList<>();
    private int places;
    private Backlog left;
    private boolean isInDoubt;

    Handover(
            NodeBase node,
            Catalog catalog,
            Leases leases,
            Fetch fetch,
            Predicate<String> isOfWorkersFlow,
            Predicate<QueueName> mayTakeFrom,
            Backlog waiting) {
        this.leases = leases;
        this.node = node;
        this.catalog = catalog;
        this.fetch = fetch;
        this.isOfWorkersFlow = isOfWorkersFlow;
        this.mayTakeFrom = mayTakeFrom;
        // This node renews them behind a slow answer, and it does not look often enough for a shorter lease than its
        // own.
        this.places = fetch.lease().compareTo(node.settings.lease) < 0 ? 0 : fetch.max() - waiting.tasks();
        this.left = waiting;
    }

    /** Leases to the worker what is for it, and leaves the rest to the node. */
    Admission before(Admission ofNode) {
        return (unit, current) -> {
            List<TaskRow> leased = new ArrayList<>(1);
            List<TaskRow> tasks = new ArrayList<>(unit.rows().createdTasks());
            tasks.replaceAll(task -> {
                if (!takesPlace(task, unit)) {
                    return task;
                }
                leased.add(task.with(Workers.newLease(node, fetch)));
                return leased.getLast();
            });
            return leased.isEmpty()
                    ? ofNode.reserve(unit, current)
                    : new Leasing(leased, ofNode.reserve(unit.withCreatedTasks(tasks), current));
        };
    }

    /** A commit has gone unanswered. */
    synchronized void doubt() {
        isInDoubt = true;
    }

    /** The leases that may be in the store though no commit has said so. Left there, each would cost an attempt. */
    synchronized List<Lease> leasesInDoubt() {
        return isInDoubt ? List.copyOf(unconfirmed) : List.of();
    }

    synchronized List<Successor> successors() {
        return List.copyOf(successors);
    }

    /** Whether a claim is known to have something to find. */
    synchronized boolean isMoreDue() {
        return left.tasks() > 0;
    }

    synchronized boolean wouldPassAHigherPriority(TaskRow task) {
        return QueueName.parse(task.content().queue()).priority() < left.priority();
    }

    private boolean takesPlace(TaskRow task, UnitOfWork unit) {
        if (task.kind() != TaskKind.WORKER
                || task.state().status() != TaskStatus.PENDING
                || task.state().dueAt() > unit.time()) {
            return false;
        }
        QueueName queue = QueueName.parse(task.content().queue());
        if (!fetch.topics().contains(queue.channel()) || !isOfWorkersFlow.test(queue.flow())) {
            return false;
        }
        return takePlace(
                queue, mayTakeFrom.test(queue) && task.bytes() <= Room.FREE_BYTES && catalog.mayLeaseIn(unit, task));
    }

    private synchronized boolean takePlace(QueueName queue, boolean isAllowed) {
        boolean isTaken = isAllowed && places > 0;
        places -= isTaken ? 1 : 0;
        left = isTaken ? left : left.plus(1, queue);
        return isTaken;
    }

    private final class Leasing implements Admission.Reservation {
        private final List<TaskRow> leased;
        private final Admission.Reservation ofNode;

        Leasing(List<TaskRow> leased, Admission.Reservation ofNode) {
            this.leased = leased;
            this.ofNode = ofNode;
        }

        @Override
        public UnitOfWork unit() {
            return ofNode.unit();
        }

        @Override
        public void cancel() {
            ofNode.cancel();
            synchronized (Handover.this) {
                places += leased.size();
                leased.forEach(task -> unconfirmed.add(task.lease()));
            }
        }

        @Override
        public void committed(@Nullable InstanceRow instance) {
            ofNode.committed(instance);
            leased.forEach(leases::hold);
            InstanceRow known = instance != null
                            && instance.bytes() <= Room.FREE_BYTES
                            && instance.head().visits() == 1
                    ? instance
                    : null;
            synchronized (Handover.this) {
                leased.forEach(task -> successors.add(new Successor(task, known)));
            }
        }
    }
}
