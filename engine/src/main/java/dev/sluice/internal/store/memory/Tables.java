package dev.sluice.internal.store.memory;

import dev.sluice.internal.store.commit.Changes;
import dev.sluice.internal.store.commit.GuardKeys;
import dev.sluice.internal.store.commit.GuardedRows;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceStatus;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.query.InstanceFilter;
import dev.sluice.internal.store.query.TaskFilter;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Fence;
import dev.sluice.internal.store.row.OutboxRow;
import dev.sluice.internal.store.row.Position;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskTable;
import dev.sluice.internal.store.unit.RowWrites;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All rows of one store. Not thread-safe: {@link MemoryStore} guards it. */
final class Tables {
    private final InstanceRows live = new InstanceRows();
    private final InstanceRows finished = new InstanceRows();
    private final TaskRows executable = new TaskRows();
    private final TaskRows external = new TaskRows();
    private final IncidentRows incidents = new IncidentRows();
    private final Map<Shelf, DocumentRows> shelves = new EnumMap<>(Shelf.class);
    private final Map<String, NavigableMap<Long, OutboxRow>> outbox = new HashMap<>();
    private final Map<Integer, Fence> fences = new HashMap<>();

    Tables() {
        for (Shelf shelf : Shelf.values()) {
            shelves.put(shelf, new DocumentRows());
        }
    }

    InstanceRows instances(InstanceTable table) {
        return table == InstanceTable.LIVE ? live : finished;
    }

    TaskRows tasks(TaskTable table) {
        return table == TaskTable.EXECUTABLE ? executable : external;
    }

    TaskRows tableOfTask(String id) {
        return tasks(TaskTable.of(id));
    }

    IncidentRows incidents() {
        return incidents;
    }

    DocumentRows shelf(Shelf shelf) {
        return Objects.requireNonNull(shelves.get(shelf));
    }

    NavigableMap<Long, OutboxRow> stream(String name) {
        return outbox.getOrDefault(name, Collections.emptyNavigableMap());
    }

    int eraseFlowEvents(long before, int limit) {
        List<OutboxRow> old = outbox.entrySet().stream()
                .filter(stream -> stream.getKey().startsWith(OutboxRow.FLOW_STREAMS))
                .flatMap(stream -> stream.getValue().values().stream())
                .filter(row -> row.time() < before)
                .limit(limit)
                .toList();
        old.forEach(row -> outbox.computeIfPresent(row.stream(), (name, rows) -> {
            rows.remove(row.position());
            return rows.isEmpty() ? null : rows;
        }));
        return old.size();
    }

    Fence fence(int stripe) {
        return fences.getOrDefault(stripe, new Fence(stripe, 0, 0));
    }

    long revisionOf(DocumentKey key) {
        return shelf(key.shelf()).find(key.id()).map(Document::revision).orElse(Document.ABSENT);
    }

    Stream<TaskRow> tasksOf(String instanceId) {
        return Stream.concat(executable.ofInstance(instanceId), external.ofInstance(instanceId));
    }

    Stream<InstanceRow> search(InstanceTable table, InstanceFilter filter, @Nullable Position after) {
        String step = filter.step;

        InstanceFilter.Held held = filter.held;
        return instances(table)
                .search(filter, after)
                .filter(row -> step == null
                        || tasksOf(row.id())
                                .anyMatch(task -> step.equals(task.content().step())))
                .filter(row -> filter.historyHas.stream()
                        .allMatch(text -> stream(row.id()).values().stream()
                                .anyMatch(events -> events.body().contains(text))))
                .filter(row -> filter.hasIncident == null || filter.hasIncident == incidents.anyOpen(row.id()))
                .filter(row -> held == null || held.wanted() == isHeld(row, held));
    }

    private boolean isHeld(InstanceRow row, InstanceFilter.Held held) {
        InstanceStatus status = row.head().status();
        return (status == InstanceStatus.PAUSED
                        || (status == InstanceStatus.ACTIVE
                                && held.stoppedFlows().contains(row.flow())))
                && tasksOf(row.id()).anyMatch(task -> task.state().isReady(held.now()));
    }

    Stream<TaskRow> search(TaskFilter filter, @Nullable Position after) {
        Stream<TaskRow> tasks = external.search(filter, after);
        if (filter.businessKey == null && filter.variables.isEmpty()) {
            return tasks;
        }
        return tasks.filter(task -> Optional.ofNullable(task.instanceId())
                .flatMap(live::find)
                .filter(instance -> Filters.matchesInstance(filter, instance))
                .isPresent());
    }

    GuardedRows guardedRows(GuardKeys keys) {
        GuardedRows rows = new GuardedRows(new HashMap<>(), new HashMap<>(), new HashMap<>(), new HashMap<>());
        live.findAll(keys.instances()).forEach(row -> rows.instances().put(row.id(), row.head()));
        for (String id : keys.tasks()) {
            tableOfTask(id)
                    .find(id)
                    .ifPresent(row -> rows.tasks()
                            .put(
                                    id,
                                    new GuardedRows.TaskMark(
                                            row.content().revision(),
                                            row.state().token(),
                                            row.state().dueAt())));
        }
        Stream.concat(keys.documents().stream(), keys.sharedFlows().stream().map(Shelf.FLOW_STATES::key))
                .flatMap(key -> shelf(key.shelf()).find(key.id()).stream())
                .forEach(document -> rows.documents().put(document.key(), document.revision()));
        keys.fences().forEach(stripe -> rows.fences().put(stripe, fence(stripe)));
        return rows;
    }

    /** Applies all of the changes or, if a row that they insert exists, none. */
    boolean tryApply(Changes changes) {
        if (insertsDuplicate(changes)) {
            return false;
        }
        applyToInstances(changes);
        applyToTasks(changes.rows());
        applyToDocuments(changes);
        changes.rows().incidents().forEach(incidents::put);
        changes.rows()
                .outbox()
                .forEach(row -> outbox.computeIfAbsent(row.stream(), name -> new TreeMap<>())
                        .put(row.position(), row));
        changes.fences().forEach(fence -> fences.put(fence.stripe(), fence));
        return true;
    }

    private boolean insertsDuplicate(Changes changes) {
        return anyDuplicate(
                        changes.createdInstances(),
                        InstanceRow::id,
                        row -> instances(row.head().status().table())
                                .find(row.id())
                                .isPresent())
                || anyDuplicate(
                        changes.rows().createdTasks(),
                        TaskRow::id,
                        row -> tableOfTask(row.id()).find(row.id()).isPresent())
                || anyDuplicate(
                        changes.rows().outbox(),
                        row -> new Position(row.position(), row.stream()),
                        row -> stream(row.stream()).containsKey(row.position()))
                || anyDuplicate(changes.newDocuments(), Document::key, row -> revisionOf(row.key()) != Document.ABSENT);
    }

    private static <R, K> boolean anyDuplicate(List<R> rows, Function<R, K> keyOf, Predicate<R> isStored) {
        Set<K> seen = new HashSet<>();
        return rows.stream().anyMatch(row -> !seen.add(keyOf.apply(row)) || isStored.test(row));
    }

    private void applyToInstances(Changes changes) {
        changes.deletedInstances().forEach(live::remove);
        for (String id : changes.erasedInstances()) {
            finished.remove(id);
            outbox.remove(id);
            incidents.removeOfInstance(id);
        }
        changes.createdInstances()
                .forEach(row -> instances(row.head().status().table()).put(row));
        changes.updatedInstances()
                .forEach(write -> live.update(write.id(), row -> row.after(write.head(), write.variables())));
    }

    private void applyToTasks(RowWrites rows) {
        rows.deletedTasks().forEach(id -> tableOfTask(id).remove(id));
        rows.createdTasks().forEach(row -> tableOfTask(row.id()).put(row));
        rows.updatedTasks().forEach(update -> tableOfTask(update.id()).apply(update));
        rows.pulls().forEach(executable::apply);
    }

    private void applyToDocuments(Changes changes) {
        changes.rows().deletedPrefixes().forEach(prefix -> shelf(prefix.shelf()).removeAll(prefix.id()));
        changes.rows().deletedDocuments().forEach(key -> shelf(key.shelf()).remove(key.id()));
        Stream.concat(changes.newDocuments().stream(), changes.rows().putDocuments().stream())
                .forEach(document -> shelf(document.key().shelf()).put(document));
    }
}
