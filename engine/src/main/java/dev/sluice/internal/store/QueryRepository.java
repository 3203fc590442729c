package dev.sluice.internal.store;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The read side. Every read sees all that was committed before it began, and no part of a unit without the rest. */
public interface QueryRepository {
    /** Those of the ids that are in the table, in any order. */
    List<InstanceRow> findInstances(InstanceTable table, Collection<String> ids);

    /** Those of the ids that exist, live or finished, in any order. */
    List<InstanceSnapshot> findSnapshots(Collection<String> ids);

    /** Newest first, by start and then id, from just past {@code after}. */
    List<InstanceRow> searchInstances(InstanceTable table, InstanceFilter filter, @Nullable Position after, int limit);

    long countInstances(InstanceTable table, InstanceFilter filter);

    /** Those of the ids that exist, from either table, in any order. */
    List<TaskRow> findTasks(Collection<String> ids);

    /** The tasks of these instances, from both tables, in any order. */
    List<TaskRow> findTasksOfInstances(Collection<String> instanceIds);

    /** The {@code WORKER} and {@code PERSON} tasks that match, oldest first, by creation and then id. */
    List<TaskRow> searchTasks(TaskFilter filter, @Nullable Position after, int limit);

    long countTasks(TaskFilter filter);

    /** Each queue that has {@code PENDING} tasks, with the earliest due time. Its cost is by queue, not by task. */
    List<QueueHead> findQueueHeads(TaskTable table);

    /** The {@code WAITING} external task of the queue with the least {@code dueAt}, and then id. */
    Optional<TaskRow> findLongestWait(String queue);

    /** {@code LOCKED} tasks with {@code dueAt <= now}. */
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

    default Optional<InstanceRow> findInstance(InstanceTable table, String id) {
        return findInstances(table, List.of(id)).stream().findFirst();
    }

    default Optional<InstanceSnapshot> findSnapshot(String id) {
        return findSnapshots(List.of(id)).stream().findFirst();
    }

    default Optional<TaskRow> findTask(String id) {
        return findTasks(List.of(id)).stream().findFirst();
    }

    default Optional<Document> findDocument(DocumentKey key) {
        return findDocuments(key.shelf(), List.of(key.id())).stream().findFirst();
    }
}
