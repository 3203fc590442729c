package dev.sluice.sql.internal;

import static dev.sluice.sql.internal.Column.number;
import static dev.sluice.sql.internal.Column.text;

import dev.sluice.internal.store.row.OutboxRow;
import dev.sluice.internal.store.row.Skim;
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
    final Bulk<OutboxRow> delete;
    final Bulk<String> deleteStream;
    private final String table;

    OutboxSql(Dialect dialect) {
        table = dialect.table("outbox_events");
        insert = Bulk.insert(table, COLUMNS);
        deleteStream = Bulk.deleteBy(dialect, table, "stream");
        delete = Bulk.delete(
                table, COLUMNS.subList(0, 2), dialect.hasKey("t.stream", "v.stream") + " AND t.position = v.position");
    }

    Sql find(String stream, long from, int limit, Skim skim) {
        return Sql.of(select(skim) + "stream = ? AND position >= ? ORDER BY position LIMIT ?", stream, from, limit);
    }

    Sql flowEvents(long before, int limit) {
        return Sql.of(
                select(Skim.MANY) + "stream >= ? AND stream < ? AND created_at < ? LIMIT ?",
                OutboxRow.FLOW_STREAMS,
                OutboxRow.PAST_FLOW_STREAMS,
                before,
                limit);
    }

    static OutboxRow read(Row row) {
        return new OutboxRow(row.text(), row.number(), row.text(), row.number(), row.body());
    }

    private String select(Skim skim) {
        return "SELECT " + Column.skimmed(COLUMNS, skim) + " FROM " + table + " WHERE ";
    }
}
