package dev.sluice.sql.internal;

import static dev.sluice.sql.internal.Column.number;
import static dev.sluice.sql.internal.Column.text;

import dev.sluice.internal.store.OutboxRow;
import java.util.List;

/** The statements on the outbox. */
final class OutboxSql {
    private static final List<Column<OutboxRow>> COLUMNS = List.of(
            text("stream", OutboxRow::stream),
            number("position", OutboxRow::position),
            text("flow", OutboxRow::flow),
            number("created_at", OutboxRow::time),
            text("body", OutboxRow::body));

    final Bulk<OutboxRow> insert;
    final Bulk<String> deleteStream;
    private final String find;

    OutboxSql(Dialect dialect) {
        String table = dialect.table("outbox_events");
        insert = Bulk.insert(table, COLUMNS);
        deleteStream = Bulk.deleteBy(dialect, table, "stream");
        find = "SELECT " + Column.names(COLUMNS) + " FROM " + table
                + " WHERE stream = ? AND position >= ? ORDER BY position LIMIT ?";
    }

    Sql find(String stream, long from, int limit) {
        return Sql.of(find, stream, from, limit);
    }

    static OutboxRow read(Row row) {
        return new OutboxRow(row.text(), row.number(), row.text(), row.number(), row.text());
    }
}
