package dev.sluice.internal.api;

import dev.sluice.Instance;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.runtime.Node;
import dev.sluice.internal.state.InstanceBody;
import dev.sluice.internal.store.InstanceChange;
import dev.sluice.internal.store.InstanceRow;
import dev.sluice.internal.store.InstanceStatus;
import dev.sluice.internal.store.InstanceTable;
import dev.sluice.internal.store.QueryRepository;
import dev.sluice.internal.store.TaskRow;
import dev.sluice.internal.store.UnitOfWork;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Turns rows into {@link Instance}s for one request. */
final class InstanceViews {
    /** An instance that never holds still is shown with waits that may be a commit ahead of its variables. */
    private static final int MOST_READS = 4;

    private final Node node;
    private final WaitViews waits;

    InstanceViews(Node node) {
        this.node = node;
        this.waits = new WaitViews(node);
    }

    /** Live first, so that one that finishes meanwhile is not missed. */
    static Optional<InstanceRow> find(QueryRepository store, String id) {
        return store.findInstance(InstanceTable.LIVE, id).or(() -> store.findInstance(InstanceTable.FINISHED, id));
    }

    /** The instance as its first commit left it, which takes no read. */
    Instance created(UnitOfWork unit) {
        InstanceRow row = ((InstanceChange.Create) Objects.requireNonNull(unit.instance())).row();
        return show(row, unit.rows().createdTasks(), true);
    }

    /** Shows each with its waits as they were at one moment, leaving out any that has been deleted. */
    List<Instance> show(List<InstanceRow> rows) {
        Map<String, Instance> shown = new HashMap<>();
        List<InstanceRow> left = rows;
        for (int reads = 1; !left.isEmpty(); reads++) {
            left = showSteady(left, shown, reads == MOST_READS);
        }
        return rows.stream()
                .map(row -> shown.get(row.id()))
                .filter(Objects::nonNull)
                .toList();
    }

    /** Gives the newer rows of those that changed while their tasks were read. */
    private List<InstanceRow> showSteady(List<InstanceRow> rows, Map<String, Instance> shown, boolean lastRead) {
        List<String> liveIds = rows.stream()
                .filter(row -> row.endedAt() == null)
                .map(InstanceRow::id)
                .toList();
        Map<String, List<TaskRow>> tasks = new HashMap<>();
        Map<String, InstanceRow> again = new HashMap<>();
        if (!liveIds.isEmpty()) {
            node.store
                    .findTasksOfInstances(liveIds)
                    .forEach(task -> tasks.computeIfAbsent(
                                    Objects.requireNonNull(task.instanceId()), id -> new ArrayList<>())
                            .add(task));
            node.store.findInstances(InstanceTable.LIVE, liveIds).forEach(row -> again.put(row.id(), row));
        }
        List<InstanceRow> changed = new ArrayList<>();
        for (InstanceRow row : rows) {
            InstanceRow newer = again.get(row.id());
            if (row.endedAt() != null
                    || lastRead
                    || (newer != null && newer.head().equals(row.head()))) {
                shown.put(row.id(), show(row, tasks.getOrDefault(row.id(), List.of()), false));
            } else {
                Optional.ofNullable(newer)
                        .or(() -> node.store.findInstance(InstanceTable.FINISHED, row.id()))
                        .ifPresent(changed::add);
            }
        }
        return changed;
    }

    private Instance show(InstanceRow row, List<TaskRow> tasks, boolean justStarted) {
        InstanceBody body = InstanceBody.of(row);
        InstanceStatus status = row.head().status();
        Instance.State state =
                status == InstanceStatus.CANCELLING ? Instance.State.CANCELLED : Instance.State.valueOf(status.name());
        return new Instance(
                row.id(),
                row.flow(),
                row.head().version(),
                row.businessKey(),
                state,
                Instant.ofEpochMilli(row.startedAt()),
                row.endedAt() == null ? null : Instant.ofEpochMilli(row.endedAt()),
                body.parent() == null ? null : body.parent().instanceId(),
                body.error(),
                Collections.unmodifiableMap(Json.parseValues(row.variables())),
                state == Instance.State.ACTIVE || state == Instance.State.PAUSED
                        ? waits.of(row, tasks, justStarted)
                        : List.of());
    }
}
