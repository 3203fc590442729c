package dev.sluice.internal.store.commit;

import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceSnapshot;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.query.InstanceFilter;
import dev.sluice.internal.store.query.QueryRepository;
import dev.sluice.internal.store.query.TaskFilter;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.OutboxRow;
import dev.sluice.internal.store.row.Position;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.row.Skim;
import dev.sluice.internal.store.row.StoredRow;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskStatus;
import dev.sluice.internal.store.task.TaskTable;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Whole rows for every store, made from its skims, so that no read takes more memory than a batch and a row. */
public abstract class BoundedReads implements QueryRepository {
    private final LargeRows large = new LargeRows();
    private final Function<String, Optional<TaskRow>> taskById = shared(this::skimTasks, TaskRow::id);
    private final Function<String, Optional<InstanceSnapshot>> snapshotById =
            shared(this::skimSnapshots, InstanceSnapshot::id);
    private final Map<InstanceTable, Function<String, Optional<InstanceRow>>> instanceById = new ConcurrentHashMap<>();
    private final Map<Shelf, Function<String, Optional<Document>>> documentById = new ConcurrentHashMap<>();

    @Override
    public final Optional<InstanceRow> findInstance(InstanceTable table, String id) {
        return instanceById
                .computeIfAbsent(table, same -> shared(instancesOf(table), InstanceRow::id))
                .apply(id);
    }

    @Override
    public final List<InstanceRow> findInstances(InstanceTable table, Collection<String> ids) {
        return byIds(ids, instancesOf(table), InstanceRow::id);
    }

    @Override
    public final List<InstanceRow> searchInstances(
            InstanceTable table, InstanceFilter filter, @Nullable Position after, int limit) {
        return batch(
                limit, skim -> skimInstances(table, filter, after, limit, skim), instancesOf(table), InstanceRow::id);
    }

    @Override
    public final Optional<InstanceSnapshot> findSnapshot(String id) {
        return snapshotById.apply(id);
    }

    @Override
    public final List<InstanceSnapshot> findSnapshots(List<String> ids) {
        Function<Skim, List<InstanceSnapshot>> inOrder = skim -> {
            Map<String, InstanceSnapshot> byId =
                    skimSnapshots(ids, skim).stream().collect(Collectors.toMap(InstanceSnapshot::id, found -> found));
            return ids.stream()
                    .distinct()
                    .map(byId::get)
                    .filter(Objects::nonNull)
                    .toList();
        };
        return batch(ids.size(), inOrder, this::skimSnapshots, InstanceSnapshot::id);
    }

    @Override
    public final Optional<TaskRow> findTask(String id) {
        return taskById.apply(id);
    }

    @Override
    public final List<TaskRow> findTasks(Collection<String> ids) {
        return byIds(ids, this::skimTasks, TaskRow::id);
    }

    @Override
    public final List<TaskRow> findVisits(String instanceId) {
        return large.all(Skim.FEW, skim -> skimVisits(List.of(instanceId), skim));
    }

    @Override
    public final List<TaskRow> searchTasks(TaskFilter filter, @Nullable Position after, int limit) {
        return batch(limit, skim -> skimTasks(filter, after, limit, skim), this::skimTasks, TaskRow::id);
    }

    @Override
    public final List<TaskRow> findDueTasks(TaskTable table, String queue, long now, int limit) {
        // A large one is read again by its id, and may have been claimed by then.
        return batch(limit, skim -> skimDueTasks(table, queue, now, limit, skim), this::skimTasks, TaskRow::id).stream()
                .filter(task -> task.state().status() == TaskStatus.PENDING
                        && task.state().dueAt() <= now
                        && task.content().queue().equals(queue))
                .toList();
    }

    @Override
    public final List<OutboxRow> findOutbox(String stream, long from, int limit) {
        return large.batch(
                limit,
                skim -> skimOutbox(stream, from, limit, skim),
                (rows, skim) -> skimOutbox(stream, rows.getFirst().position(), rows.size(), skim),
                OutboxRow::position);
    }

    @Override
    public final Optional<Document> findDocument(DocumentKey key) {
        return documentById
                .computeIfAbsent(key.shelf(), shelf -> shared(documentsOf(shelf), Document::id))
                .apply(key.id());
    }

    @Override
    public final List<Document> findDocuments(Shelf shelf, Collection<String> ids) {
        return byIds(ids, documentsOf(shelf), Document::id);
    }

    @Override
    public final List<Document> scanDocuments(Shelf shelf, String prefix, @Nullable String after, int limit) {
        return batch(limit, skim -> skimDocuments(shelf, prefix, after, limit, skim), documentsOf(shelf), Document::id);
    }

    @Override
    public final List<Document> findExpiredDocuments(Shelf shelf, long now, int limit) {
        return batch(limit, skim -> skimExpiredDocuments(shelf, now, limit, skim), documentsOf(shelf), Document::id);
    }

    private interface ByIds<T> {
        List<T> skim(Collection<String> ids, Skim skim);
    }

    private ByIds<InstanceRow> instancesOf(InstanceTable table) {
        return (ids, skim) -> skimInstances(table, ids, skim);
    }

    private ByIds<Document> documentsOf(Shelf shelf) {
        return (ids, skim) -> skimDocuments(shelf, ids, skim);
    }

    private <T extends StoredRow> List<T> byIds(Collection<String> ids, ByIds<T> rows, Function<T, String> idOf) {
        return batch(ids.size(), skim -> rows.skim(ids, skim), rows, idOf);
    }

    private <T extends StoredRow> List<T> batch(
            int limit, Function<Skim, List<T>> read, ByIds<T> rows, Function<T, String> idOf) {
        return large.batch(
                limit, read, (found, skim) -> rows.skim(found.stream().map(idOf).toList(), skim), idOf);
    }

    /** A look-up that shares a query with others, unless its row turns out to be large. */
    private <T extends StoredRow> Function<String, Optional<T>> shared(ByIds<T> rows, Function<T, String> idOf) {
        SharedRead<String, T> together = new SharedRead<>(ids -> rows.skim(ids, Skim.FEW), idOf);
        return id -> together.find(id)
                .flatMap(row -> row.isWhole()
                        ? Optional.of(row)
                        : large.all(Skim.ONE, skim -> rows.skim(List.of(id), skim)).stream()
                                .findFirst());
    }
}
