package dev.sluice.sql.internal;

import static dev.sluice.sql.internal.Statements.byTable;

import dev.sluice.internal.store.commit.Changes;
import dev.sluice.internal.store.commit.JoinPulls;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.task.Succession;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskTable;
import dev.sluice.internal.store.unit.RowWrites;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Turns a transaction's changes into statements. Their fixed order keeps deadlocks between groups rare. */
final class ChangeWriter {
    private final Statements sql;
    private final Writes writes;

    ChangeWriter(Statements sql, Writes writes) {
        this.sql = sql;
        this.writes = writes;
    }

    void write(Changes changes) {
        writes.change(sql.live.update, changes.updatedInstances());
        writes.change(sql.successors.write, successorsIn(changes.rows()));
        writeRest(changes);
    }

    static List<TaskRow> successorsIn(RowWrites rowWrites) {
        return rowWrites.createdTasks().stream()
                .filter(task -> !Succession.isFirst(task.id()))
                .toList();
    }

    /** All but the live instances' updates and the successors. */
    void writeRest(Changes changes) {
        writeInstances(changes);
        writeTasks(changes.rows());
        writes.change(sql.incidents.put, changes.rows().incidents());
        writes.change(sql.outbox.insert, changes.rows().outbox());
        writeDocuments(changes);
        writes.change(sql.fences.put, changes.fences());
    }

    private void writeInstances(Changes changes) {
        writes.change(sql.live.delete, changes.deletedInstances());
        writes.change(sql.finished.delete, changes.erasedInstances());
        writes.change(sql.outbox.deleteStream, changes.erasedInstances());
        writes.change(sql.incidents.deleteOfInstance, changes.erasedInstances());
        byTable(changes.createdInstances(), row -> row.head().status().table())
                .forEach((table, rows) -> writes.change(sql.on(table).insert, rows));
    }

    private void writeTasks(RowWrites rowWrites) {
        Set<String> succeeded = new HashSet<>();
        List<TaskRow> inserted = new ArrayList<>();
        for (TaskRow task : rowWrites.createdTasks()) {
            if (Succession.isFirst(task.id())) {
                inserted.add(task);
            } else {
                succeeded.add(Succession.first(task.id()));
            }
        }
        List<String> deleted = rowWrites.deletedTasks().stream()
                .filter(id -> !succeeded.contains(Succession.first(id)))
                .toList();
        byTable(deleted, TaskTable::of).forEach((table, ids) -> writes.change(sql.on(table).delete, ids));
        byTable(inserted, row -> TaskTable.of(row.id()))
                .forEach((table, rows) -> writes.change(sql.on(table).insert, rows));
        byTable(rowWrites.updatedTasks(), update -> TaskTable.of(update.id()))
                .forEach((table, updates) -> writes.change(sql.on(table).update, updates));
        writes.change(sql.executable.pull, JoinPulls.of(rowWrites.pulls()));
    }

    private void writeDocuments(Changes changes) {
        RowWrites rowWrites = changes.rows();
        byTable(rowWrites.deletedPrefixes(), DocumentKey::shelf)
                .forEach((shelf, prefixes) -> writes.change(sql.on(shelf).deletePrefix, prefixes));
        byTable(rowWrites.deletedDocuments(), DocumentKey::shelf)
                .forEach((shelf, keys) -> writes.change(sql.on(shelf).delete, keys));
        byShelf(changes.newDocuments()).forEach((shelf, rows) -> writes.change(sql.on(shelf).insert, rows));
        byShelf(rowWrites.putDocuments()).forEach((shelf, rows) -> writes.change(sql.on(shelf).put, rows));
    }

    /** Inserting a key waits for another transaction that inserts it, so these too go in order. */
    private static Map<Shelf, List<Document>> byShelf(List<Document> documents) {
        return byTable(
                documents.stream().sorted(Comparator.comparing(Document::id)).toList(),
                document -> document.key().shelf());
    }
}
