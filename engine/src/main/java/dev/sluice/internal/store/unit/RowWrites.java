package dev.sluice.internal.store.unit;

import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.IncidentRow;
import dev.sluice.internal.store.row.OutboxRow;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskUpdate;
import java.util.ArrayList;
import java.util.List;

/**
 * The writes that reach a store as a unit states them. A store applies {@code deletedPrefixes} before it puts documents,
 * and {@code pulls} after the other changes of tasks; no other order matters. Deleting what is not there is no error.
 */
public record RowWrites(
        List<TaskRow> createdTasks,
        List<TaskUpdate> updatedTasks,
        List<String> deletedTasks,
        List<BranchPull> pulls,
        List<IncidentRow> incidents,
        List<OutboxRow> outbox,
        List<Document> putDocuments,
        List<DocumentKey> deletedDocuments,
        List<DocumentKey> deletedPrefixes) {

    public static RowWrites empty() {
        return new RowWrites(
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>());
    }

    RowWrites withCreatedTasks(List<TaskRow> tasks) {
        return new RowWrites(
                tasks,
                updatedTasks,
                deletedTasks,
                pulls,
                incidents,
                outbox,
                putDocuments,
                deletedDocuments,
                deletedPrefixes);
    }

    RowWrites withPutDocuments(List<Document> documents) {
        return new RowWrites(
                createdTasks,
                updatedTasks,
                deletedTasks,
                pulls,
                incidents,
                outbox,
                documents,
                deletedDocuments,
                deletedPrefixes);
    }

    RowWrites withDeletedDocuments(List<DocumentKey> keys) {
        return new RowWrites(
                createdTasks,
                updatedTasks,
                deletedTasks,
                pulls,
                incidents,
                outbox,
                putDocuments,
                keys,
                deletedPrefixes);
    }
}
