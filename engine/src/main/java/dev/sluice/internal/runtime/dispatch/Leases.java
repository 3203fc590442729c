package dev.sluice.internal.runtime.dispatch;

import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.json.NotUnderstood;
import dev.sluice.internal.operation.Deaths;
import dev.sluice.internal.operation.TaskDecisions;
import dev.sluice.internal.runtime.chore.DeferredRequests;
import dev.sluice.internal.runtime.commit.Decider;
import dev.sluice.internal.runtime.commit.Request;
import dev.sluice.internal.runtime.support.NodeBase;
import dev.sluice.internal.store.row.StoreException;
import dev.sluice.internal.store.task.Lease;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskState;
import dev.sluice.internal.store.task.TaskTable;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Renews the leases that this node holds, and takes back those that have expired, whoever held them. */
public final class Leases {
    private static final Logger LOG = LoggerFactory.getLogger(Leases.class);
    private static final int BATCH = 256;

    private final NodeBase node;
    private final Decider decider;
    private final DeferredRequests requests;
    /** Skimmed, and each with the end of its lease as last renewed. */
    private final Map<Lease, TaskRow> held = new ConcurrentHashMap<>();

    private final Queue<List<Lease>> unused = new ConcurrentLinkedQueue<>();
    private final Set<String> flowsNotUnderstood = ConcurrentHashMap.newKeySet();

    public Leases(NodeBase node, Decider decider, DeferredRequests requests) {
        this.requests = requests;
        this.node = node;
        this.decider = decider;
    }

    void hold(TaskRow task) {
        held.put(task.lease(), task.skimmed());
    }

    void drop(TaskRow task) {
        held.remove(task.lease());
    }

    public List<TaskRow> held() {
        return List.copyOf(held.values());
    }

    /** Gives back tasks whose handlers may have run, at no cost of an attempt. */
    public void giveBack(List<TaskRow> tasks) {
        node.store.releaseLeases(
                tasks.stream().filter(this::noteAttempt).map(TaskRow::lease).toList(), node.now());
    }

    /** For tasks that nobody has begun. If the store is away it is done at a later renewal, as expiring would cost each an attempt. */
    void giveBackUnused(List<Lease> leases) {
        try {
            node.store.releaseLeases(leases, node.now());
            node.store.hintDueWork();
        } catch (StoreException e) {
            unused.add(leases);
            throw e;
        }
    }

    /** Gives false if an undo would not know of the attempt, so that the lease must be left to expire. */
    private boolean noteAttempt(TaskRow task) {
        try {
            return task.kind() != TaskKind.HANDLER
                    || decider.decide(
                            Request.ofEngine(),
                            facts -> facts.flow(task.flow()).canUndo()
                                    ? TaskDecisions.abandon(facts, task)
                                    : new Decision.Answer<>(true));
        } catch (NotUnderstood e) {
            return false;
        }
    }

    /** Gives a task back, at no cost of an attempt, and for long enough that it keeps nothing behind it waiting. */
    void leaveToAnother(TaskRow task, NotUnderstood reason) {
        if (flowsNotUnderstood.add(task.flow())) {
            LOG.warn("Work of flow {} is left undone. {}", task.flow(), reason.getMessage());
        }
        try {
            node.store.releaseLeases(List.of(task.lease()), node.now() + node.settings.pollInterval.toMillis());
            node.store.hintDueWork();
        } catch (StoreException e) {
            LOG.debug("The lease of task {} is left to expire", task.id(), e);
        }
    }

    /** Renews those that have used a third of their time, which most tasks never do. */
    public void renew() {
        for (List<Lease> owed = unused.poll(); owed != null; owed = unused.poll()) {
            giveBackUnused(owed);
        }
        long length = node.settings.lease.toMillis();
        long until = node.now() + length;
        List<Lease> aging = held.values().stream()
                .filter(task -> task.state().dueAt() <= until - length / 3)
                .map(TaskRow::lease)
                .toList();
        if (!aging.isEmpty()) {
            Set<String> renewed = node.store.renewLeases(aging, until);
            aging.stream()
                    .filter(lease -> renewed.contains(lease.taskId()))
                    .forEach(lease -> held.computeIfPresent(
                            lease, (same, task) -> task.with(TaskState.locked(until, lease.token(), node.ids.node()))));
        }
    }

    /** Takes back the leases that had expired at that time, and gives whether there were any. */
    public boolean takeBackExpired(TaskTable table, long expiredBy) {
        boolean any = false;
        List<TaskRow> expired;
        do {
            expired = node.store.findExpiredLeases(table, expiredBy, BATCH).stream()
                    .filter(task -> !held.containsKey(task.lease()))
                    .toList();
            any |= !expired.isEmpty();
        } while (!expired.isEmpty() && takeBack(expired, expiredBy) && expired.size() == BATCH);
        return any;
    }

    /** Gives whether all went well. */
    private boolean takeBack(List<TaskRow> expired, long expiredBy) {
        AtomicBoolean allWell = new AtomicBoolean(true);
        node.threads.forEach(expired, task -> {
            try {
                takeBack(task, expiredBy);
            } catch (StoreException e) {
                throw e;
            } catch (NotUnderstood e) {
                allWell.set(false);
                LOG.debug("The expired lease of task {} is left to another node", task.id(), e);
            } catch (RuntimeException e) {
                allWell.set(false);
                LOG.error("The expired lease of task {} in flow {} could not be taken back", task.id(), task.flow(), e);
            }
        });
        return allWell.get();
    }

    private void takeBack(TaskRow task, long expiredBy) {
        if (task.kind() == TaskKind.WORKER) {
            // It may have been answered in time, in a transaction whose requests still wait.
            requests.completeIfPending(task.id());
        }
        long deaths = task.kind() == TaskKind.WORKER
                ? 0
                : decider.decide(Request.ofEngine(), facts -> Deaths.count(facts, task));
        long pause = Deaths.pauseMillis(task, deaths);
        boolean isTooOften = deaths > 0 && deaths % Deaths.TOO_MANY == 0;
        if (isTooOften) {
            LOG.warn(
                    "Task {} in flow {} was under way on {} nodes that died, and is set aside",
                    task.id(),
                    task.flow(),
                    deaths);
        }
        if (isTooOften && task.instanceId() != null) {
            String message = "This step was under way " + Deaths.TOO_MANY
                    + " times when its node died or froze. It may be the cause, so it is set aside";
            decider.decide(Request.ofEngine(), facts -> TaskDecisions.breakDown(facts, task, message));
        } else if (task.kind().isLeasedForAttempts()) {
            decider.decide(Request.ofEngine(), facts -> TaskDecisions.expire(facts, task, expiredBy, pause));
        } else {
            node.store.releaseLeases(
                    List.of(task.lease()),
                    pause > 0
                            ? node.now() + pause
                            : Math.min(node.now(), task.state().dueAt()));
            node.dueWork.now();
        }
    }
}
