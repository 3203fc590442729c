package dev.sluice.internal.store.commit;

import dev.sluice.internal.json.Json;
import dev.sluice.internal.store.instance.InstanceHead;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Fence;
import dev.sluice.internal.store.row.OutboxRow;
import dev.sluice.internal.store.row.Parcel;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.unit.CommitResult;
import dev.sluice.internal.store.unit.Guard;
import dev.sluice.internal.store.unit.InstanceChange;
import dev.sluice.internal.store.unit.RowWrites;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Checks the guards of a group against its locked rows and gathers the writes of the units that pass. */
final class GroupPlan {
    private final GuardedRows rows;
    private final Map<Integer, Fence> raisedFences = new TreeMap<>();
    private final Map<String, Map<String, Long>> countsByFlow = new HashMap<>();
    private final Map<String, Changes.InstanceWrite> updatedInstances = new LinkedHashMap<>();
    private final Changes changes = Changes.empty();
    private final List<CommitResult> results = new ArrayList<>();
    private long time;

    GroupPlan(List<UnitOfWork> group, GuardedRows rows) {
        this.rows = rows;
        for (UnitOfWork unit : group) {
            results.add(admit(unit));
        }
    }

    static GuardKeys keysOf(List<UnitOfWork> group) {
        GuardKeys keys =
                new GuardKeys(new HashSet<>(), new HashSet<>(), new HashSet<>(), new HashSet<>(), new HashSet<>());
        for (UnitOfWork unit : group) {
            if (needsLiveRow(unit.instance())) {
                keys.instances().add(Objects.requireNonNull(unit.instance()).id());
            }
            unit.fences().forEach(raise -> keys.fences().add(raise.stripe()));
            for (Guard guard : unit.guards()) {
                switch (guard) {
                    case Guard.Task task -> keys.tasks().add(task.id());
                    case Guard.Generation generation -> keys.sharedFlows().add(generation.flow());
                    case Guard.DocumentRevision document -> keys.documents().add(document.key());
                    case Guard.FenceCount fence -> keys.fences().add(fence.stripe());
                    case Guard.Epoch epoch -> {}
                    case Guard.Revision revision -> {}
                }
            }
            for (Document document : unit.rows().putDocuments()) {
                if (document.key().shelf() == Shelf.FLOW_STATES) {
                    keys.documents().add(document.key());
                }
            }
        }
        keys.sharedFlows().removeIf(flow -> keys.documents().contains(Shelf.FLOW_STATES.key(flow)));
        return keys;
    }

    List<CommitResult> results() {
        return results;
    }

    boolean admitsAll() {
        return results.stream().allMatch(CommitResult.Committed.class::isInstance);
    }

    boolean hasWrites() {
        return results.stream().anyMatch(CommitResult.Committed.class::isInstance);
    }

    /** The writes, with the committer's mark and this transaction's share of the counters. */
    Changes seal(Committer committer) {
        changes.rows().putDocuments().add(committer.nextMark(time));
        changes.fences().addAll(raisedFences.values());
        changes.updatedInstances().addAll(updatedInstances.values());
        countsByFlow.forEach((flow, counts) -> changes.newDocuments()
                .add(new Document(
                        Shelf.COUNTER_DELTAS.key(flow + "/" + committer.transactionId()),
                        1,
                        null,
                        Json.write(counts))));
        return changes;
    }

    private static boolean needsLiveRow(@Nullable InstanceChange change) {
        return change instanceof InstanceChange.Update || change instanceof InstanceChange.Finish;
    }

    private CommitResult admit(UnitOfWork unit) {
        InstanceChange change = unit.instance();
        InstanceHead before = change == null ? null : headOf(change.id());
        if (before == null && needsLiveRow(change)) {
            return new CommitResult.Conflict(null);
        }
        for (Guard guard : unit.guards()) {
            if (!holds(guard, before)) {
                return new CommitResult.Conflict(guard);
            }
        }
        InstanceHead after = change == null ? null : addInstance(change, before);
        if (change != null && after != null && unit.history() != null) {
            changes.rows()
                    .outbox()
                    .add(new OutboxRow(change.id(), after.revision(), unit.flow(), unit.time(), unit.history()));
        }
        addRows(unit);
        for (Parcel parcel : unit.parcels()) {
            changes.rows().putDocuments().add(parcel.at(after == null ? 0 : after.revision()));
            count(Parcel.SINKS, parcel.sink(), parcel.events());
        }
        time = Math.max(time, unit.time());
        return new CommitResult.Committed(after);
    }

    private boolean holds(Guard guard, @Nullable InstanceHead instance) {
        return switch (guard) {
            case Guard.Task task -> rows.hold(task);
            case Guard.Epoch epoch -> instance != null && instance.epoch() == epoch.epoch();
            case Guard.Revision revision -> instance != null && instance.revision() == revision.revision();
            case Guard.Generation flow -> rows.hold(flow);
            case Guard.DocumentRevision document -> revisionOf(document.key()) == document.revision();
            case Guard.FenceCount fence -> fence(fence.stripe()).count(fence.side()) == fence.count();
        };
    }

    /** As the units so far have left it. */
    private @Nullable InstanceHead headOf(String instanceId) {
        Changes.InstanceWrite updated = updatedInstances.get(instanceId);
        return updated == null ? rows.instances().get(instanceId) : updated.head();
    }

    private long revisionOf(DocumentKey key) {
        return rows.documents().getOrDefault(key, Document.ABSENT);
    }

    private Fence fence(int stripe) {
        return raisedFences.getOrDefault(stripe, rows.fences().getOrDefault(stripe, new Fence(stripe, 0, 0)));
    }

    private @Nullable InstanceHead addInstance(InstanceChange change, @Nullable InstanceHead before) {
        return switch (change) {
            case InstanceChange.Create create -> {
                changes.createdInstances().add(create.row());
                yield create.row().head();
            }
            case InstanceChange.Update update -> {
                InstanceHead after = update.applyTo(Objects.requireNonNull(before));
                updatedInstances.merge(
                        update.id(),
                        new Changes.InstanceWrite(update.id(), after, update.variables()),
                        (earlier, later) -> new Changes.InstanceWrite(
                                later.id(), later.head(), earlier.variables().then(later.variables())));
                yield after;
            }
            case InstanceChange.Finish finish -> {
                changes.deletedInstances().add(finish.id());
                changes.createdInstances().add(finish.row());
                yield finish.row().head();
            }
            case InstanceChange.Erase erase -> {
                changes.erasedInstances().add(erase.id());
                yield null;
            }
        };
    }

    private void addRows(UnitOfWork unit) {
        RowWrites from = unit.rows();
        RowWrites to = changes.rows();
        to.createdTasks().addAll(from.createdTasks());
        to.updatedTasks().addAll(from.updatedTasks());
        to.deletedTasks().addAll(from.deletedTasks());
        to.pulls().addAll(from.pulls());
        to.incidents().addAll(from.incidents());
        to.outbox().addAll(from.outbox());
        to.deletedDocuments().addAll(from.deletedDocuments());
        to.deletedPrefixes().addAll(from.deletedPrefixes());
        for (Document document : from.putDocuments()) {
            boolean isNew = unit.guards().contains(new Guard.DocumentRevision(document.key(), Document.ABSENT));
            (isNew ? changes.newDocuments() : to.putDocuments()).add(document);
        }
        unit.fences()
                .forEach(raise ->
                        raisedFences.put(raise.stripe(), fence(raise.stripe()).raised(raise.side())));
        unit.counts().forEach((counter, delta) -> count(unit.flow(), counter, delta));
    }

    private void count(String flow, String counter, long delta) {
        countsByFlow.computeIfAbsent(flow, key -> new HashMap<>()).merge(counter, delta, Long::sum);
    }
}
