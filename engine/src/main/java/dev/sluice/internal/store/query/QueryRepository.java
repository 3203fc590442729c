package dev.sluice.internal.store.query;

import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceSnapshot;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.row.Batch;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Fence;
import dev.sluice.internal.store.row.IncidentRow;
import dev.sluice.internal.store.row.OutboxRow;
import dev.sluice.internal.store.row.Position;
import dev.sluice.internal.store.row.SchemaVersion;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.row.Skim;
import dev.sluice.internal.store.row.StoredRow;
import dev.sluice.internal.store.task.QueueHead;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskTable;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The read side. Every read sees all that was committed before it began, and no part of a unit without the rest. A list
 * of {@link StoredRow}s is a {@link Batch}: if they are large it ends early, and each may be of a moment of its own.
 */
public interface QueryRepository extends SkimRepository {
    /** Those of the ids that are in the table, in any order. */
    List<InstanceRow> findInstances(InstanceTable table, Collection<String> ids);

    /** Those of the ids that exist, live or finished, in the order given. */
    List<InstanceSnapshot> findSnapshots(List<String> ids);

    /** Newest first, by start and then id, from just past {@code after}. */
    List<InstanceRow> searchInstances(InstanceTable table, InstanceFilter filter, @Nullable Position after, int limit);

    long countInstances(InstanceTable table, InstanceFilter filter);

    /** Those of the ids that exist, from either table, in any order. */
    List<TaskRow> findTasks(Collection<String> ids);

    /** The tasks of these instances, from both tables, in any order. Nothing bounds their number, so this is for checks. */
    List<TaskRow> findTasksOfInstances(Collection<String> instanceIds);

    /** All the tasks of an instance but its subscriptions, in any order and however large. */
    List<TaskRow> findVisits(String instanceId);

    /** The {@code WORKER} and {@code PERSON} tasks that match, oldest first, by creation and then id. */
    List<TaskRow> searchTasks(TaskFilter filter, @Nullable Position after, int limit);

    long countTasks(TaskFilter filter);

    /** Each queue that has {@code PENDING} tasks, with the earliest due time. Its cost is by queue, not by task. */
    List<QueueHead> findQueueHeads(TaskTable table);

    /** The {@code PENDING} executable tasks that are due first, whatever their queue, each as if it were its head. */
    List<QueueHead> findEarliestTasks(int limit);

    /** The {@code PENDING} tasks of one queue that are due, oldest first. It leases none. */
    List<TaskRow> findDueTasks(TaskTable table, String queue, long now, int limit);

    long countDueTasks(TaskTable table, String queue, long now);

    /** The {@code WAITING} external task of the queue with the least {@code dueAt}, and then id. */
    Optional<TaskRow> findLongestWait(String queue);

    /** {@code LOCKED} tasks with {@code dueAt <= now}, {@link Skim skimmed}. */
    List<TaskRow> findExpiredLeases(TaskTable table, long now, int limit);

    Optional<IncidentRow> findIncident(String id);

    /** Newest first, by opening and then id. */
    List<IncidentRow> searchIncidents(IncidentFilter filter, @Nullable Position after, int limit);

    long countIncidents(IncidentFilter filter);

    /** The rows of one stream with a position of at least {@code from}, in order. */
    List<OutboxRow> findOutbox(String stream, long from, int limit);

    /** Those of the ids that are on the shelf, in any order. */
    List<Document> findDocuments(Shelf shelf, Collection<String> ids);

    /** The documents whose id begins with {@code prefix} (empty, or ending in "/") and is past {@code after}, by id. */
    List<Document> scanDocuments(Shelf shelf, String prefix, @Nullable String after, int limit);

    /** Documents with {@code expiresAt <= now}, earliest first. Until they are deleted, other reads still give them. */
    List<Document> findExpiredDocuments(Shelf shelf, long now, int limit);

    /** A fence that was never written has both counts at zero. */
    Fence findFence(int stripe);

    SchemaVersion findSchemaVersion();

    /** Whether it is, or may one day be, spread over shards by partition. It asks the database nothing. */
    default boolean isPartitioned() {
        return false;
    }

    /** It asks the database nothing. */
    default Shortcuts shortcuts() {
        return Shortcuts.NONE;
    }

    Optional<InstanceRow> findInstance(InstanceTable table, String id);

    /** Live or finished, with its {@link #findVisits visits}. */
    Optional<InstanceSnapshot> findSnapshot(String id);

    Optional<TaskRow> findTask(String id);

    Optional<Document> findDocument(DocumentKey key);

    /** The instance, which may lack its variables. */
    default Optional<InstanceRow> findHead(InstanceTable table, String id) {
        return skimInstances(table, List.of(id), Skim.MANY).stream().findFirst();
    }
}
