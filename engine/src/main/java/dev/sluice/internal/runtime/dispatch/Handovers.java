package dev.sluice.internal.runtime.dispatch;

import dev.sluice.Fetch;
import dev.sluice.SluiceException;
import dev.sluice.internal.runtime.commit.Catalog;
import dev.sluice.internal.runtime.support.NodeBase;
import dev.sluice.internal.runtime.support.Room;
import dev.sluice.internal.state.QueueName;
import dev.sluice.internal.store.row.Skim;
import dev.sluice.internal.store.task.Lease;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskTable;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves a worker that answers and fetches in one request. See {@link Handover}. */
public final class Handovers {
    private static final Logger LOG = LoggerFactory.getLogger(Handovers.class);

    /** A queue whose first task has waited for this long is taken to be longer than any fetch, and is not counted. */
    private static final long BACKLOG_MILLIS = 1_000;

    /** A task that has been behind a slow answer for longer may have been stopped or withdrawn since, so it is claimed anew. */
    private static final long FRESH_MILLIS = 250;

    private final NodeBase node;
    private final Catalog catalog;
    private final Leases leases;
    private final Workers workers;

    public Handovers(NodeBase node, Catalog catalog, Leases leases, Workers workers) {
        this.node = node;
        this.catalog = catalog;
        this.leases = leases;
        this.workers = workers;
    }

    /** For a worker that is about to answer, and then to fetch. */
    public Handover begin(Fetch request, Predicate<String> isOfWorkersFlow) {
        return new Handover(
                node,
                catalog,
                leases,
                request,
                isOfWorkersFlow,
                queue -> queue.throttle() == null && !workers.hasLargeTasks(queue),
                countWaiting(request, isOfWorkersFlow));
    }

    /** Gives the tasks that the answers have led to, and others in the places that are left. It throws no refusal, as the worker must hear of its answers. */
    public List<Workers.Leased> fetchAfter(Handover handover, Room.Hold hold) {
        Workers.Haul haul = new Workers.Haul(hold);
        try {
            boolean gaveBack = gatherSuccessors(handover, haul);
            if (haul.leased.isEmpty()) {
                return workers.fetch(handover.fetch, handover.isOfWorkersFlow, hold);
            }
            if ((gaveBack || handover.isMoreDue()) && haul.leased.size() < handover.fetch.max()) {
                workers.claimDue(handover.fetch, handover.isOfWorkersFlow, haul);
            }
        } catch (SluiceException e) {
            LOG.debug("The fetch of an exchange failed, and gives no more tasks", e);
        }
        return haul.leased;
    }

    /** Where their number is not known, it gives as many as the worker asks for. */
    private Handover.Backlog countWaiting(Fetch request, Predicate<String> isOfWorkersFlow) {
        long now = node.now();
        Handover.Backlog waiting = Handover.Backlog.NONE;
        try {
            for (Map.Entry<QueueName, Long> queue :
                    workers.dueQueues(request, isOfWorkersFlow, now).entrySet()) {
                int most = request.max() - waiting.tasks();
                int found = most == 0 || queue.getValue() <= now - BACKLOG_MILLIS
                        ? most
                        : node.store
                                .skimDueTasks(TaskTable.EXTERNAL, queue.getKey().text(), now, most, Skim.MANY)
                                .size();
                waiting = waiting.plus(found, queue.getKey());
            }
            return waiting;
        } catch (SluiceException e) {
            LOG.debug("The tasks that wait for workers could not be counted", e);
            return new Handover.Backlog(request.max(), waiting.priority());
        }
    }

    /** Gives back, at no cost of an attempt, those that do not fit or are no longer fresh. Gives whether there were any. */
    private boolean gatherSuccessors(Handover handover, Workers.Haul haul) {
        Set<Lease> notGiven = new LinkedHashSet<>(handover.leasesInDoubt());
        List<Handover.Successor> successors = handover.successors();
        successors.forEach(successor -> notGiven.add(successor.task().lease()));
        try {
            long leastUntil = node.now() + handover.fetch.lease().toMillis() - FRESH_MILLIS;
            for (Handover.Successor successor :
                    handover.fetch.isAbandoned() ? List.<Handover.Successor>of() : successors) {
                TaskRow task = successor.task();
                if (haul.lacking == 0
                        && task.state().dueAt() >= leastUntil
                        && !handover.wouldPassAHigherPriority(task)
                        && workers.begin(successor.instance() == null ? task.skimmed() : task, successor.instance())
                                .map(haul::tryAdd)
                                .orElse(true)) {
                    notGiven.remove(task.lease());
                }
            }
            return !notGiven.isEmpty();
        } finally {
            successors.forEach(successor -> leases.drop(successor.task()));
            if (!notGiven.isEmpty()) {
                leases.giveBackUnused(List.copyOf(notGiven));
                workers.wake();
            }
        }
    }
}
