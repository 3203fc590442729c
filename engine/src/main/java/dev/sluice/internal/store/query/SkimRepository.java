package dev.sluice.internal.store.query;

import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceSnapshot;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.OutboxRow;
import dev.sluice.internal.store.row.Position;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.row.Skim;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskTable;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The reads of rows that may be large, as a store makes them. Each finds the rows that its namesake in {@link
 * QueryRepository} describes, and all of them, but gives those that are too large for the {@link Skim} without their data.
 */
public interface SkimRepository {
    List<InstanceRow> skimInstances(InstanceTable table, Collection<String> ids, Skim skim);

    List<InstanceRow> skimInstances(
            InstanceTable table, InstanceFilter filter, @Nullable Position after, int limit, Skim skim);

    List<InstanceSnapshot> skimSnapshots(Collection<String> ids, Skim skim);

    List<TaskRow> skimTasks(Collection<String> ids, Skim skim);

    List<TaskRow> skimTasks(TaskFilter filter, @Nullable Position after, int limit, Skim skim);

    List<TaskRow> skimVisits(Collection<String> instanceIds, Skim skim);

    List<TaskRow> skimDueTasks(TaskTable table, String queue, long now, int limit, Skim skim);

    List<OutboxRow> skimOutbox(String stream, long from, int limit, Skim skim);

    List<Document> skimDocuments(Shelf shelf, Collection<String> ids, Skim skim);

    List<Document> skimDocuments(Shelf shelf, String prefix, @Nullable String after, int limit, Skim skim);

    List<Document> skimExpiredDocuments(Shelf shelf, long now, int limit, Skim skim);
}
