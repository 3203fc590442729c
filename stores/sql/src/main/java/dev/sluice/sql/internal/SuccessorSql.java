package dev.sluice.sql.internal;

import static dev.sluice.sql.internal.Column.number;
import static dev.sluice.sql.internal.Column.text;

import dev.sluice.internal.store.task.Succession;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskTable;
import dev.sluice.internal.store.unit.Guard;
import java.util.List;
import java.util.Set;

/** Writes a task over the one that it succeeds. See {@link TaskRows}. */
final class SuccessorSql {
    /** A successor, and what its unit has relied on of the task before it. */
    record Guarded(TaskRow task, Guard.Task before) {}

    private static final List<Column<TaskRow>> COLUMNS = Column.concat(
            List.of(
                    text("id", task -> Succession.first(task.id())),
                    text("later_id", TaskRow::id),
                    number("created_at", TaskRow::createdAt),
                    number("revision", task -> task.content().revision()),
                    text("queue", task -> task.content().queue()),
                    text("step", task -> task.content().step()),
                    text("body", task -> task.content().body())),
            Column.within(TaskRow::state, TaskSql.STATE));
    private static final String ASSIGNMENTS = Column.each(
                    COLUMNS.stream()
                            .filter(column -> !Set.of("id", "queue").contains(column.name()))
                            .toList(),
                    "# = v.#")
            + ", queue = CASE v.status WHEN 'LOCKED' THEN t.queue ELSE v.queue END"
            + ", later_queue = CASE v.status WHEN 'LOCKED' THEN nullif(v.queue, t.queue) END";

    final Bulk<TaskRow> write;
    final Bulk<Guarded> writeIfAsGuarded;

    SuccessorSql(Dialect dialect) {
        String table = dialect.table(TaskTable.EXECUTABLE.tableName());
        String byKey = dialect.hasKey("t.id", "v.id");
        write = Bulk.update(table, COLUMNS, ASSIGNMENTS, byKey);
        writeIfAsGuarded = Bulk.update(
                table,
                Column.concat(
                        Column.within(Guarded::task, COLUMNS),
                        List.of(
                                text("id_before", row -> row.before.id()),
                                number("revision_before", row -> row.before.revision()),
                                text("token_before", row -> row.before.token()))),
                ASSIGNMENTS,
                byKey + " AND coalesce(t.later_id, t.id) = v.id_before AND t.revision = v.revision_before"
                        + " AND t.token IS NOT DISTINCT FROM v.token_before");
    }
}
