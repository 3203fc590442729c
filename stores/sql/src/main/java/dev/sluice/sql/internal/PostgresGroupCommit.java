package dev.sluice.sql.internal;

import dev.sluice.internal.store.commit.Changes;
import dev.sluice.internal.store.commit.ConditionalCommit;
import dev.sluice.internal.store.commit.Expectation;
import dev.sluice.internal.store.commit.GuardedRows;
import dev.sluice.internal.store.instance.InstanceHead;
import dev.sluice.internal.store.instance.VariableDelta;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.task.Succession;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskTable;
import dev.sluice.internal.store.unit.Guard;
import dev.sluice.internal.store.unit.InstanceChange;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * Checks the rows of many steps by writing them, so each is looked up once. The first round trip changes the instances and the
 * tasks that are as expected. If that was all of them, the second writes the rest and commits.
 */
final class PostgresGroupCommit implements ConditionalCommit {
    private final PostgresDatabase database;
    private final Statements sql;

    PostgresGroupCommit(PostgresDatabase database, Statements sql) {
        this.database = database;
        this.sql = sql;
    }

    @Override
    public boolean commitIf(Expectation expected, Changes changes) {
        Map<String, Guard.Task> guards = new HashMap<>();
        expected.tasks().forEach(guard -> guards.put(Succession.first(guard.id()), guard));
        List<SuccessorSql.Guarded> guarded = new ArrayList<>();
        List<TaskRow> unguarded = new ArrayList<>();
        for (TaskRow task : ChangeWriter.successorsIn(changes.rows())) {
            Guard.Task before = guards.remove(Succession.first(task.id()));
            if (before == null) {
                unguarded.add(task);
            } else {
                guarded.add(new SuccessorSql.Guarded(task, before));
            }
        }

        // In the order in which a renewal of their leases locks them.
        guarded.sort(Comparator.comparing(successor -> successor.before().id()));

        try (PostgresSession session = database.begin()) {
            GuardedRows found = GuardedRows.none();
            session.lockFlows(expected.flowKeys(), Set.of());
            session.query(
                    sql.on(Shelf.FLOW_STATES).revisions(expected.flowKeys()),
                    row -> found.documents().put(Shelf.FLOW_STATES.key(row.text()), row.number()));
            BooleanSupplier instancesHeld = session.changeAll(sql.live.advance, instanceWrites(expected, changes));
            BooleanSupplier successorsHeld = session.changeAll(sql.successors.writeIfAsGuarded, guarded);
            Statements.byTable(guards.values().stream().map(Guard.Task::id).toList(), TaskTable::of)
                    .forEach((table, ids) -> session.query(
                            sql.on(table).lockMarks(ids), row -> found.tasks().put(row.text(), TaskSql.readMark(row))));
            session.flush();
            if (!instancesHeld.getAsBoolean()
                    || !successorsHeld.getAsBoolean()
                    || !guards.values().stream().allMatch(found::hold)
                    || !expected.flows().stream().allMatch(found::hold)) {
                return false;
            }
            session.change(sql.successors.write, unguarded);
            new ChangeWriter(sql, session).writeRest(changes);
            session.commit();
            return true;
        }
    }

    /** Also of those that finish, since taking all locks in one order is what keeps two nodes from a deadlock. */
    private static List<Changes.InstanceWrite> instanceWrites(Expectation expected, Changes changes) {
        List<Changes.InstanceWrite> writes = new ArrayList<>(changes.updatedInstances());
        for (String id : changes.deletedInstances()) {
            InstanceHead next = new InstanceChange.Update(id, null, 0, 0, VariableDelta.NONE)
                    .applyTo(Objects.requireNonNull(expected.heads().get(id)));
            writes.add(new Changes.InstanceWrite(id, next, VariableDelta.NONE));
        }
        writes.sort(Comparator.comparing(Changes.InstanceWrite::id));
        return writes;
    }
}
