package dev.sluice.sql.internal;

import dev.sluice.internal.store.commit.Changes;
import dev.sluice.internal.store.commit.ConditionalCommit;
import dev.sluice.internal.store.commit.Expectation;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.task.TaskTable;
import dev.sluice.internal.store.unit.Guard;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/**
 * Checks the rows and makes every write in one statement. Its snapshot is taken once the flows are locked, and a row
 * that it had to wait for is checked again as the other transaction left it.
 */
final class PostgresLoneCommit implements ConditionalCommit {
    private final Database database;
    private final PostgresDialect dialect;
    private final Statements sql;

    PostgresLoneCommit(Database database, PostgresDialect dialect, Statements sql) {
        this.database = database;
        this.dialect = dialect;
        this.sql = sql;
    }

    @Override
    public boolean commitIf(Expectation expected, Changes changes) {
        GatedStatement statement = new GatedStatement(holds(expected));
        new ChangeWriter(sql, statement).write(changes);
        List<Boolean> held = new ArrayList<>(1);
        try (Session session = database.begin()) {
            session.lockFlows(expected.flowKeys(), Set.of());
            session.query(statement.end(), row -> held.add(row.flag()));
            session.commit();
        }
        return held.getFirst();
    }

    /** A CASE, as only that fixes the order of the locks. */
    private Sql holds(Expectation expected) {
        List<Sql> conditions = new ArrayList<>();
        expected.flows()
                .forEach(flow -> conditions.add(sql.on(Shelf.FLOW_STATES).isAt(flow.flow(), flow.generation())));
        expected.heads().forEach((id, head) -> conditions.add(sql.live.locksWithHead(id, head)));
        expected.tasks().stream()
                .sorted(Comparator.comparing((Guard.Task task) -> TaskTable.of(task.id()))
                        .thenComparing(Guard.Task::id))
                .forEach(task -> conditions.add(sql.on(TaskTable.of(task.id())).locksAsGuarded(task)));
        Sql all = Sql.of("CASE WHEN false THEN false");
        conditions.forEach(condition -> all.add(" WHEN NOT ").add(condition).add(" THEN false"));
        return all.add(" ELSE true END");
    }

    private final class GatedStatement implements Writes {
        private final Sql text;
        private int writes;

        GatedStatement(Sql condition) {
            text = Sql.of("WITH gate AS MATERIALIZED (SELECT ").add(condition).add(")");
        }

        @Override
        public <R> void change(Bulk<R> statement, List<R> rows) {
            if (!rows.isEmpty()) {
                text.add(", write" + writes++ + " AS (")
                        .add(dialect.statement(statement, rows, rows.size() == 1, "(TABLE gate)"))
                        .add(")");
            }
        }

        Sql end() {
            return text.add(" TABLE gate");
        }
    }
}
