package dev.sluice.sql.internal;

import static dev.sluice.sql.internal.Statements.byTable;

import dev.sluice.internal.store.commit.Changes;
import dev.sluice.internal.store.commit.GuardKeys;
import dev.sluice.internal.store.commit.GuardedRows;
import dev.sluice.internal.store.commit.StoreTransaction;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Fence;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.task.TaskTable;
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
        GuardedRows rows = GuardedRows.none();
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
        new ChangeWriter(sql, session).write(changes);
    }

    @Override
    public void commit() {
        session.commit();
    }

    @Override
    public void close() {
        session.close();
    }

    private static Consumer<Row> revisionsInto(GuardedRows rows, Shelf shelf) {
        return row -> rows.documents().put(shelf.key(row.text()), row.number());
    }

    private static List<String> ids(List<DocumentKey> keys) {
        return keys.stream().map(DocumentKey::id).toList();
    }
}
