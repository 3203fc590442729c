package dev.sluice.sql.internal;

import static dev.sluice.sql.internal.Column.number;

import dev.sluice.internal.store.row.Fence;
import java.util.Collection;
import java.util.List;

/** The statements on mailbox fences. */
final class FenceSql {
    private static final List<Column<Fence>> COLUMNS =
            List.of(number("stripe", Fence::stripe), number("sent", Fence::sent), number("waited", Fence::waited));

    /** Inserts the rows that are missing, and locks the others without changing them. */
    final Bulk<Fence> lock;

    final Bulk<Fence> put;
    private final Dialect dialect;
    private final String select;

    FenceSql(Dialect dialect) {
        this.dialect = dialect;
        String table = dialect.table("mailbox_fences");
        lock = Bulk.insert(table, COLUMNS, "ON CONFLICT (stripe) DO UPDATE SET sent = 0 WHERE false");
        put = Bulk.upsert(table, COLUMNS);
        select = "SELECT " + Column.names(COLUMNS) + " FROM " + table + " WHERE ";
    }

    Sql find(Collection<Integer> stripes) {
        return Sql.of(select).add(dialect.isAnyNumberOf("stripe", stripes));
    }

    static Fence read(Row row) {
        return new Fence(row.integer(), row.number(), row.number());
    }
}
