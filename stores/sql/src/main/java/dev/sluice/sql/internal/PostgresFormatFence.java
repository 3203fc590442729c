package dev.sluice.sql.internal;

import dev.sluice.internal.store.row.SchemaVersion;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.row.StoreFormat;
import dev.sluice.internal.store.task.TaskTable;
import java.util.List;

/**
 * Shuts out running nodes of earlier releases. Each transaction declares, among its other settings, the newest format that
 * its node knows, and triggers refuse one that declares too little or nothing. Every commit writes its committer's mark,
 * and every claim or renewal updates a task.
 */
final class PostgresFormatFence {
    static final String SETTING = "sluice.format";

    private PostgresFormatFence() {}

    /** Creating a trigger waits for the transactions that have written its table, so none slips past. */
    static List<Sql> statements(PostgresDialect dialect) {
        return List.of(
                Sql.of("CREATE OR REPLACE FUNCTION " + dialect.table("refuse_earlier_release")
                        + "() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN RAISE EXCEPTION '"
                        + SchemaVersion.NEWEST.refusal() + "'; END$$"),
                trigger(dialect, "UPDATE", TaskTable.EXECUTABLE.tableName()),
                trigger(dialect, "UPDATE", TaskTable.EXTERNAL.tableName()),
                trigger(dialect, "INSERT", Shelf.COMMITTERS.tableName()));
    }

    private static Sql trigger(PostgresDialect dialect, String verb, String table) {
        // Once a connection has had the setting, it is empty rather than null outside that transaction.
        return Sql.of("CREATE OR REPLACE TRIGGER format_fence BEFORE " + verb + " ON " + dialect.table(table)
                + " FOR EACH STATEMENT WHEN (concat('0', current_setting('" + SETTING + "', true))::integer < "
                + StoreFormat.NEWEST.number() + ") EXECUTE FUNCTION " + dialect.table("refuse_earlier_release") + "()");
    }
}
