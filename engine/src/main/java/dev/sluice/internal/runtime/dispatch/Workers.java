package dev.sluice.internal.runtime.dispatch;

import dev.sluice.Fetch;
import dev.sluice.internal.decision.Assignment;
import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.decision.Rights;
import dev.sluice.internal.json.NotUnderstood;
import dev.sluice.internal.operation.TaskDecisions;
import dev.sluice.internal.runtime.commit.Decider;
import dev.sluice.internal.runtime.commit.Request;
import dev.sluice.internal.runtime.support.NodeBase;
import dev.sluice.internal.runtime.support.Room;
import dev.sluice.internal.runtime.throttle.Claimed;
import dev.sluice.internal.runtime.throttle.Permits;
import dev.sluice.internal.state.QueueName;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.row.Batch;
import dev.sluice.internal.store.row.StoreException;
import dev.sluice.internal.store.task.Lease;
import dev.sluice.internal.store.task.QueueHead;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskState;
import dev.sluice.internal.store.task.TaskTable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Hands external tasks to the workers that ask for them. */
public final class Workers {
    /** A task that a worker now holds. */
    public record Leased(TaskRow task, Assignment assignment) {}

    /** What one fetch has gathered. */
    static final class Haul {
        final Room.Hold hold;
        final List<Leased> leased = new ArrayList<>();
        long bytes;
        /** The size of the task that it could not take. */
        long lacking;

        /** When a throttle that has held it back allows more. */
        long againAt = Long.MAX_VALUE;

        Haul(Room.Hold hold) {
            this.hold = hold;
        }

        boolean tryAdd(Leased task) {
            long more = task.assignment().bytes();
            if (bytes >= Batch.MOST_BYTES || !hold.tryCover(task.task().flow(), bytes + more)) {
                lacking = Math.max(1, more);
                return false;
            }
            bytes += more;
            return leased.add(task);
        }
    }

    private static final int MOST_LARGE_TASKS = 256;

    private final NodeBase node;

    private final Decider decider;
    private final Leases leases;
    private final Claims claims;
    private final Permits permits;
    private final Turns turns = new Turns();
    private final TasksOut out = new TasksOut();
    /** For queues of large tasks, how many are worth claiming at once. */
    private final Map<QueueName, Integer> mostToClaim = new ConcurrentHashMap<>();

    private final Lock lock = new ReentrantLock();
    private final Condition woken = lock.newCondition();
    private long wakes;

    public Workers(NodeBase node, Decider decider, Leases leases, Claims claims, Permits permits) {

        this.node = node;
        this.decider = decider;
        this.leases = leases;
        this.claims = claims;
        this.permits = permits;
    }

    /** Gives fewer than were asked for if they are large. {@code hold} covers them. */
    public List<Leased> fetch(Fetch request, Predicate<String> isOfWorkersFlow, Room.Hold hold) {
        long deadline = System.nanoTime() + request.waitUpTo().toNanos();
        leases.takeBackExpired(TaskTable.EXTERNAL, node.now());
        while (!request.isAbandoned()) {
            long seen = wakes();
            Haul haul = new Haul(hold);
            List<Leased> leased = haul.leased;
            boolean claimedAny = claimDue(request, isOfWorkersFlow, haul);
            if (leased.isEmpty() && haul.lacking > 0) {
                hold.await(request.topics().getFirst(), haul.lacking);
            } else if (leased.isEmpty()) {
                hold.release();
            }
            long left = deadline - System.nanoTime();
            long rest = Math.min(left, TimeUnit.MILLISECONDS.toNanos(haul.againAt - node.now()));
            if (!leased.isEmpty() || (!claimedAny && (left <= 0 || !node.isAccepting() || !await(seen, rest)))) {
                return leased;
            }
        }
        return List.of();
    }

    /** Decides the answer to a task, of a worker or a person. */
    public <T> T answer(
            String taskId,
            @Nullable String token,
            Rights rights,
            @Nullable Handover handover,
            Function<Facts, Decision<T>> decision) {
        Request request = Request.with(rights);
        TasksOut.Out known = token == null ? null : out.take(new Lease(taskId, token));
        if (known != null && known.task().state().dueAt() > node.now()) {
            request.knowing(known.task(), known.instance());
        }
        if (handover == null) {
            return decider.decide(request, decision);
        }
        try {
            return decider.decide(request.admittedBy(handover::before), decision);
        } catch (StoreException e) {
            handover.doubt();
            throw e;
        }
    }

    /** Gives those that were still held. */
    public Set<String> extend(List<Lease> held, long until) {
        held.forEach(out::take);
        return node.store.renewLeases(held, until);
    }

    /** Has every waiting fetch look again. */
    public void wake() {
        lock.lock();
        try {
            wakes++;
            woken.signalAll();
        } finally {
            lock.unlock();
        }
    }

    boolean hasLargeTasks(QueueName queue) {
        return mostToClaim.containsKey(queue);
    }

    static TaskState newLease(NodeBase node, Fetch request) {
        return TaskState.locked(node.now() + request.lease().toMillis(), node.ids.secret(), request.worker());
    }

    /** Each with the time at which its first task was due. */
    Map<QueueName, Long> dueQueues(Fetch request, Predicate<String> isOfWorkersFlow, long now) {
        Map<QueueName, Long> due = new LinkedHashMap<>();
        for (QueueHead head : node.store.findQueueHeads(TaskTable.EXTERNAL)) {
            QueueName queue = QueueName.parse(head.queue());
            if (head.dueAt() <= now
                    && request.topics().contains(queue.channel())
                    && isOfWorkersFlow.test(queue.flow())) {
                due.put(queue, head.dueAt());
            }
        }
        due.keySet().retainAll(Set.copyOf(claims.unlessStopped(List.copyOf(due.keySet()))));
        return due;
    }

    /** Gives whether it claimed any: a task of a paused instance is claimed, and then set aside. */
    boolean claimDue(Fetch request, Predicate<String> isOfWorkersFlow, Haul haul) {
        List<Leased> leased = haul.leased;
        long now = node.now();
        Lineup queues = new Lineup(
                turns.order(List.copyOf(dueQueues(request, isOfWorkersFlow, now).keySet())));
        boolean claimedAny = false;
        while (queues.size() > 0 && leased.size() < request.max() && haul.lacking == 0) {
            int share = Math.max(1, (request.max() - leased.size()) / queues.size());
            QueueName queue = queues.next();
            share = Math.min(share, mostToClaim.getOrDefault(queue, share));
            turns.served(queue);
            Claimed claimed = claims.claim(queue, now, share, newLease(node, request), queues.rivalsOf(queue));
            List<TaskRow> tasks = claimed.tasks();
            haul.againAt = Math.min(haul.againAt, claimed.againAt());
            if (queue.throttle() == null) {
                gather(queue, tasks, haul);
            } else {
                gatherWithPermits(queue, tasks, haul);
            }
            claimedAny |= !tasks.isEmpty();
            if (tasks.size() == share) {
                queues.again(queue);
            } else {
                queues.finished(queue, claimed.hindrance());
            }
        }
        return claimedAny;
    }

    /** The worker gets the permits of the tasks that it gets. After a fault they are left to expire, as their leases are. */
    private void gatherWithPermits(QueueName queue, List<TaskRow> tasks, Haul haul) {
        try {
            gather(queue, tasks, haul);
            haul.leased.forEach(given -> permits.handOut(given.task().lease()));
            tasks.forEach(task -> permits.release(task.lease()));
        } finally {
            tasks.forEach(task -> permits.handOut(task.lease()));
        }
        permits.settleUp();
    }

    /** Gives back the tasks that do not fit or come too late, at no cost of an attempt or of their place in the queue. */
    private void gather(QueueName queue, List<TaskRow> tasks, Haul haul) {
        Map<@Nullable String, InstanceRow> instances = claims.instancesOf(tasks);
        for (int index = 0; index < tasks.size(); index++) {
            TaskRow task = tasks.get(index);
            if (!begin(task, instances.get(task.instanceId()))
                    .map(leased -> !permits.isTooLate(task.lease()) && haul.tryAdd(leased))
                    .orElse(true)) {
                node.store.releaseLeases(
                        tasks.subList(index, tasks.size()).stream()
                                .map(TaskRow::lease)
                                .toList(),
                        task.createdAt());
                mostToClaim.put(queue, index + 1);
                wake();
                return;
            }
        }
        mostToClaim.computeIfPresent(queue, (same, most) -> most > MOST_LARGE_TASKS ? null : 2 * most);
    }

    Optional<Leased> begin(TaskRow task, @Nullable InstanceRow instance) {
        if (instance != null) {
            out.remember(task, instance);
        }
        try {
            return decider.decide(
                            Request.about(task, instance).trustingAnswer(), facts -> TaskDecisions.begin(facts, task))
                    .map(assignment -> new Leased(task.skimmed(), assignment));
        } catch (NotUnderstood e) {
            leases.leaveToAnother(task, e);
            return Optional.empty();
        }
    }

    private long wakes() {
        lock.lock();
        try {
            return wakes;
        } finally {
            lock.unlock();
        }
    }

    /** Gives false if the thread was interrupted. */
    private boolean await(long seen, long atMostNanos) {
        lock.lock();
        try {
            long left = Math.min(atMostNanos, node.settings.pollInterval.toNanos());
            while (wakes == seen && left > 0) {
                left = woken.awaitNanos(left);
            }
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        } finally {
            lock.unlock();
        }
    }
}
