package dev.sluice.sql.internal;

import dev.sluice.internal.store.InstanceSnapshot;
import java.util.Collection;

/** Reads instances and their tasks in one statement. A row has the columns of both, and fills those of one. */
final class SnapshotSql {
    private static final String TASK = "true, " + TaskSql.NAMES + ", NULL".repeat(InstanceSql.COLUMNS.size());
    private static final String INSTANCE = "false, " + "NULL, ".repeat(TaskSql.COLUMNS.size()) + InstanceSql.NAMES;

    private SnapshotSql() {}

    /** PostgreSQL takes the columns' types from the first two queries, so those are one of each kind. */
    static Sql find(Statements sql, Collection<String> ids) {
        return sql.live
                .find(INSTANCE, ids)
                .add(" UNION ALL ")
                .add(sql.executable.findBy(TASK, "instance_id", ids))
                .add(" UNION ALL ")
                .add(sql.external.findBy(TASK, "instance_id", ids))
                .add(" UNION ALL ")
                .add(sql.finished.find(INSTANCE, ids));
    }

    static InstanceSnapshot.Part read(Row row) {
        return row.flag() ? TaskSql.read(row) : InstanceSql.read(row.skip(TaskSql.COLUMNS.size()));
    }
}
