package dev.sluice.internal.runtime.dispatch;

import dev.sluice.internal.json.NotUnderstood;
import dev.sluice.internal.runtime.commit.Catalog;
import dev.sluice.internal.runtime.support.NodeBase;
import dev.sluice.internal.runtime.throttle.Claimed;
import dev.sluice.internal.runtime.throttle.ThrottledClaims;
import dev.sluice.internal.state.FlowState;
import dev.sluice.internal.state.QueueName;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.row.Skim;
import dev.sluice.internal.store.row.StoreException;
import dev.sluice.internal.store.task.Claim;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskState;
import dev.sluice.internal.store.task.TaskTable;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What claiming for this node and claiming for a worker have in common. */
public final class Claims {
    private static final Logger LOG = LoggerFactory.getLogger(Claims.class);

    private final NodeBase node;
    private final Catalog catalog;
    private final ThrottledClaims throttled;

    public Claims(NodeBase node, Catalog catalog, ThrottledClaims throttled) {
        this.throttled = throttled;
        this.node = node;
        this.catalog = catalog;
    }

    /** Leaves out the queues of stopped flows, having asked the store whether they still are. */
    List<QueueName> unlessStopped(List<QueueName> queues) {
        catalog.refreshAll(queues.stream()
                .map(QueueName::flow)
                .filter(flow -> !catalog.isKnownToRun(flow))
                .distinct()
                .toList());
        return queues.stream()
                .filter(queue -> catalog.cached(queue.flow()) != null)
                .filter(queue -> queue.taker() == QueueName.Taker.SYSTEM || catalog.isKnownToRun(queue.flow()))
                .toList();
    }

    /** {@code rivals} are the other queues under its throttle that the same taker is about to claim from. */
    Claimed claim(QueueName queue, long now, int limit, TaskState lock, List<QueueName> rivals) {
        return queue.throttle() == null
                ? Claimed.of(claim(queue.table(), queue, now, limit, lock))
                : throttled.claim(queue, limit, lock, rivals);
    }

    /** Claims at the generation that this node knows, and once more if that turns out to be an old one. */
    private List<TaskRow> claim(TaskTable table, QueueName queue, long now, int limit, TaskState lock) {
        FlowState flow = catalog.cached(queue.flow());
        if (flow == null) {
            return List.of();
        }
        List<TaskRow> tasks =
                claimAt(flow, new Claim(table, flow.key(), flow.generation(), queue.text(), now, limit, lock));
        if (!tasks.isEmpty()) {
            return tasks;
        }
        catalog.refreshAll(List.of(queue.flow()));
        FlowState fresh = catalog.cached(queue.flow());
        return fresh == null || fresh.generation() == flow.generation()
                ? tasks
                : claimAt(fresh, new Claim(table, flow.key(), fresh.generation(), queue.text(), now, limit, lock));
    }

    /** The tasks' instances in one read, skimmed. If that fails each task reads its own, since the leases are already held. */
    Map<@Nullable String, InstanceRow> instancesOf(List<TaskRow> tasks) {
        Set<String> ids = new LinkedHashSet<>();
        tasks.forEach(task -> Optional.ofNullable(task.instanceId()).ifPresent(ids::add));
        Map<@Nullable String, InstanceRow> byId = new HashMap<>();
        try {
            if (!ids.isEmpty()) {
                node.store
                        .skimInstances(InstanceTable.LIVE, ids, Skim.of(ids.size()))
                        .forEach(row -> byId.put(row.id(), row));
            }
        } catch (StoreException | NotUnderstood e) {
            LOG.debug("The instances of {} claimed tasks could not be read at once", tasks.size(), e);
        }
        return byId;
    }

    private List<TaskRow> claimAt(FlowState flow, Claim claim) {
        if (flow.stopped() && QueueName.parse(claim.queue()).taker() != QueueName.Taker.SYSTEM) {
            return List.of();
        }
        try {
            return node.store.findAndLockDueTasks(claim);
        } catch (StoreException e) {
            if (e.kind() != StoreException.Kind.CONTENTION) {
                throw e;
            }
            // Another node was first, and the next look finds what it left.
            node.dueWork.at(claim.now() + 10);
            return List.of();
        }
    }
}
