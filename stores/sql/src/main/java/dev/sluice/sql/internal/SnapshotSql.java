package dev.sluice.sql.internal;

import dev.sluice.internal.store.row.Skim;
import dev.sluice.internal.store.row.StoredRow;
import java.util.Collection;
import java.util.function.Function;

/** Reads instances and their tasks in one statement. A row has the columns of both, and fills those of one. */
final class SnapshotSql {

    private SnapshotSql() {}

    /** PostgreSQL takes the columns' types from the first two queries, so those are one of each kind. */
    static Sql find(Statements sql, Collection<String> ids, Skim skim) {
        Function<TaskSql, Sql> tasks = table ->
                table.visitsOf("true, " + table.names(skim) + ", NULL".repeat(InstanceSql.COLUMNS.size()), ids);
        String instance = "false, " + "NULL, ".repeat(TaskSql.COLUMNS.size()) + sql.live.names(skim);
        return sql.live
                .find(instance, ids)
                .add(" UNION ALL ")
                .add(tasks.apply(sql.executable))
                .add(" UNION ALL ")
                .add(tasks.apply(sql.external))
                .add(" UNION ALL ")
                .add(sql.finished.find(instance, ids));
    }

    static StoredRow read(Row row) {
        return row.flag() ? TaskSql.read(row) : InstanceSql.read(row.skip(TaskSql.COLUMNS.size()));
    }
}
