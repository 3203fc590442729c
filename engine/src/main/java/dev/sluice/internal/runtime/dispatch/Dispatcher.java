package dev.sluice.internal.runtime.dispatch;

import dev.sluice.internal.runtime.support.NodeBase;
import dev.sluice.internal.runtime.support.Slots;
import dev.sluice.internal.runtime.throttle.Claimed;
import dev.sluice.internal.runtime.throttle.Permits;
import dev.sluice.internal.state.QueueName;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.task.QueueHead;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;

/** Claims the due tasks that this node can run, taking turns between flows, and going by priority within each. */
public final class Dispatcher {
    /** Up to this many queues, a look at each costs less than one at the earliest tasks. */
    private static final int FEW_QUEUES = 32;

    private final NodeBase node;
    private final Claims claims;
    private final TaskRunner runner;
    private final Scheduler scheduler;
    private final Permits permits;
    private final Lock polling;
    private final Turns turns = new Turns();
    private int queuesLastSeen;

    public Dispatcher(NodeBase node, Claims claims, TaskRunner runner, Scheduler scheduler, Permits permits) {
        this.node = node;
        this.claims = claims;
        this.runner = runner;
        this.scheduler = scheduler;
        this.permits = permits;
        this.polling = node.threads.newLock();
    }

    /** Looks once for due tasks, and gives whether any had work due for this node. */
    public boolean poll() {
        polling.lock();
        try {
            node.dueWork.clear();
            permits.settleUp();
            long now = node.now();
            List<QueueName> due = dueQueues(now);
            boolean hadWork = false;
            for (Slots slots : List.of(scheduler.engineSlots, scheduler.handlerSlots)) {
                hadWork |= serve(
                        slots,
                        due.stream()
                                .filter(queue -> slots.equals(scheduler.slotsFor(queue)))
                                .toList(),
                        now);
            }
            return hadWork;
        } finally {
            polling.unlock();
        }
    }

    private List<QueueName> dueQueues(long now) {
        List<QueueName> due = new ArrayList<>();
        for (QueueHead head : heads(now)) {
            QueueName queue = QueueName.parse(head.queue());
            if (scheduler.slotsFor(queue) == null) {
                continue;
            }
            if (head.dueAt() <= now) {
                due.add(queue);
            } else {
                node.dueWork.at(head.dueAt());
            }
        }
        return turns.order(claims.unlessStopped(due));
    }

    /** Of all queues that have work due, and of the next to have some. Only under a backlog does it visit the idle ones. */
    private List<QueueHead> heads(long now) {
        if (queuesLastSeen > FEW_QUEUES) {
            List<QueueHead> earliest = node.store.findEarliestTasks(FEW_QUEUES);
            if (earliest.size() < FEW_QUEUES || earliest.getLast().dueAt() > now) {
                Set<String> seen = new HashSet<>();
                // The last one bounds the wait, should all the others be for other nodes.
                earliest.stream().skip(FEW_QUEUES - 1L).forEach(last -> node.dueWork.at(last.dueAt()));
                queuesLastSeen = earliest.size() < FEW_QUEUES ? earliest.size() : queuesLastSeen;
                return earliest.stream().filter(task -> seen.add(task.queue())).toList();
            }
        }
        List<QueueHead> heads = node.store.findQueueHeads(TaskTable.EXECUTABLE);
        queuesLastSeen = heads.size();
        return heads;
    }

    /** Gives whether any had work that no throttle holds back. */
    private boolean serve(Slots slots, List<QueueName> queues, long now) {
        Lineup lineup = new Lineup(queues);
        Map<String, Integer> backlogged = new HashMap<>();
        boolean hadWork = false;
        while (lineup.size() > 0) {
            int share = Math.max(1, slots.free() / lineup.size());
            QueueName queue = lineup.next();
            int granted = slots.take(queue.flow(), share);
            Claimed claimed = granted == 0 ? Claimed.of(List.of()) : claimAndStart(slots, lineup, queue, granted, now);
            if (claimed.tasks().size() == granted) {
                backlogged.merge(queue.flow(), queue.priority(), Math::max);
            } else {
                lineup.finished(queue, claimed.hindrance());
            }
            hadWork |= !claimed.isHeldBack() || !claimed.tasks().isEmpty();
        }
        if (slots.setBacklogged(backlogged)) {
            node.dueWork.now();
        }
        return hadWork;
    }

    private Claimed claimAndStart(Slots slots, Lineup lineup, QueueName queue, int granted, long now) {
        int started = 0;
        try {
            turns.served(queue);
            List<QueueName> rivals = lineup.rivalsOf(queue).stream()
                    .filter(rival -> slots.hasRoomFor(rival.flow()))
                    .toList();
            Claimed claimed = claims.claim(queue, now, granted, scheduler.newLease(node.now()), rivals);
            Map<@Nullable String, InstanceRow> instances = claims.instancesOf(claimed.tasks());
            for (TaskRow task : claimed.tasks()) {
                started++;
                runner.start(task, instances.get(task.instanceId()), slots.use(queue.flow()));
            }
            // The queue's next due time is not known until it is looked at again.
            if (started > 0 && started < granted && !claimed.isHeldBack()) {
                node.dueWork.now();
            }
            node.dueWork.at(claimed.againAt());
            return claimed;
        } finally {
            slots.giveBack(queue.flow(), granted - started);
        }
    }
}
