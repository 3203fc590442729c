package dev.sluice.internal.store;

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

    static RowWrites empty() {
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
}
