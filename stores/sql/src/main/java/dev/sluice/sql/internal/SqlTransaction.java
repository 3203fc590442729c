package dev.sluice.sql.internal;

import static dev.sluice.sql.internal.Statements.byTable;

import dev.sluice.internal.store.Changes;
import dev.sluice.internal.store.Document;
import dev.sluice.internal.store.DocumentKey;
import dev.sluice.internal.store.Fence;
import dev.sluice.internal.store.GuardKeys;
import dev.sluice.internal.store.GuardedRows;
import dev.sluice.internal.store.JoinPulls;
import dev.sluice.internal.store.RowWrites;
import dev.sluice.internal.store.Shelf;
import dev.sluice.internal.store.StoreTransaction;
import dev.sluice.internal.store.TaskTable;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Takes its locks in one order, which keeps deadlocks rare: flows, instances, tasks, documents, fences; each by id. */
final class SqlTransaction implements StoreTransaction {
    private final Session session;
    private final Statements sql;

    SqlTransaction(Session session, Statements sql) {
        this.session = session;
        this.sql = sql;
    }

    @Override
    public GuardedRows lock(GuardKeys keys) {
        GuardedRows rows = new GuardedRows(new HashMap<>(), new HashMap<>(), new HashMap<>(), new HashMap<>());
        Map<Shelf, List<DocumentKey>> documents = byTable(keys.documents(), DocumentKey::shelf);
        session.lockFlows(keys.sharedFlows(), Set.copyOf(ids(documents.getOrDefault(Shelf.FLOW_STATES, List.of()))));
        if (!keys.sharedFlows().isEmpty()) {
            session.query(
                    sql.on(Shelf.FLOW_STATES).revisions(keys.sharedFlows()), revisionsInto(rows, Shelf.FLOW_STATES));
        }
        if (!keys.instances().isEmpty()) {
            session.query(
                    sql.live.lockHeads(keys.instances()),
                    row -> rows.instances().put(row.text(), InstanceSql.readHead(row)));
        }
        byTable(keys.tasks(), TaskTable::of)
                .forEach((table, ids) -> session.query(
                        sql.on(table).lockMarks(ids), row -> rows.tasks().put(row.text(), TaskSql.readMark(row))));
        documents.forEach((shelf, onShelf) -> session.query(
                sql.on(shelf).revisions(ids(onShelf)).add(sql.dialect.locking()), revisionsInto(rows, shelf)));
        if (!keys.fences().isEmpty()) {
            session.change(
                    sql.fences.lock,
                    keys.fences().stream()
                            .sorted()
                            .map(stripe -> new Fence(stripe, 0, 0))
                            .toList());
            session.query(sql.fences.find(keys.fences()), row -> {
                Fence fence = FenceSql.read(row);
                rows.fences().put(fence.stripe(), fence);
            });
        }
        session.flush();
        return rows;
    }

    @Override
    public void write(Changes changes) {
        add(changes);
        session.flush();
    }

    @Override
    public void writeAndCommit(Changes changes) {
        add(changes);
        session.commit();
    }

    private void add(Changes changes) {
        if (changes.createdInstances().size() + changes.updatedInstances().size() <= 1) {
            session.expectSingleRows();
        }
        writeInstances(changes);
        writeTasks(changes.rows());
        session.change(sql.incidents.put, changes.rows().incidents());
        session.change(sql.outbox.insert, changes.rows().outbox());
        writeDocuments(changes);
        session.change(sql.fences.put, changes.fences());
    }

    @Override
    public void commit() {
        session.commit();
    }

    @Override
    public void close() {
        session.close();
    }

    private void writeInstances(Changes changes) {
        session.change(sql.live.delete, changes.deletedInstances());
        session.change(sql.finished.delete, changes.erasedInstances());
        session.change(sql.outbox.deleteStream, changes.erasedInstances());
        session.change(sql.incidents.deleteOfInstance, changes.erasedInstances());
        byTable(changes.createdInstances(), row -> row.head().status().table())
                .forEach((table, rows) -> session.change(sql.on(table).insert, rows));
        session.change(sql.live.update, changes.updatedInstances());
    }

    private void writeTasks(RowWrites writes) {
        byTable(writes.deletedTasks(), TaskTable::of)
                .forEach((table, ids) -> session.change(sql.on(table).delete, ids));
        byTable(writes.createdTasks(), row -> TaskTable.of(row.id()))
                .forEach((table, rows) -> session.change(sql.on(table).insert, rows));
        byTable(writes.updatedTasks(), update -> TaskTable.of(update.id()))
                .forEach((table, updates) -> session.change(sql.on(table).update, updates));
        session.change(sql.executable.pull, JoinPulls.of(writes.pulls()));
    }

    private void writeDocuments(Changes changes) {
        RowWrites writes = changes.rows();
        byTable(writes.deletedPrefixes(), DocumentKey::shelf)
                .forEach((shelf, prefixes) -> session.change(sql.on(shelf).deletePrefix, prefixes));
        byTable(writes.deletedDocuments(), DocumentKey::shelf)
                .forEach((shelf, keys) -> session.change(sql.on(shelf).delete, keys));
        byShelf(changes.newDocuments()).forEach((shelf, rows) -> session.change(sql.on(shelf).insert, rows));
        byShelf(writes.putDocuments()).forEach((shelf, rows) -> session.change(sql.on(shelf).put, rows));
    }

    /** Inserting a key waits for another transaction that inserts it, so these too go in order. */
    private static Map<Shelf, List<Document>> byShelf(List<Document> documents) {
        return byTable(
                documents.stream().sorted(Comparator.comparing(Document::id)).toList(),
                document -> document.key().shelf());
    }

    private static Consumer<Row> revisionsInto(GuardedRows rows, Shelf shelf) {
        return row -> rows.documents().put(shelf.key(row.text()), row.number());
    }

    private static List<String> ids(List<DocumentKey> keys) {
        return keys.stream().map(DocumentKey::id).toList();
    }
}
