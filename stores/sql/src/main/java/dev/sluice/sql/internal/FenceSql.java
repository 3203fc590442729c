package dev.sluice.sql.internal;

import static dev.sluice.sql.internal.Column.number;

import dev.sluice.internal.store.row.Fence;
import java.util.Collection;
import java.util.List;

/** The statements on mailbox fences. */
final class FenceSql {
    static final List<Column<Fence>> COLUMNS =
            List.of(number("stripe", Fence::stripe), number("sent", Fence::sent), number("waited", Fence::waited));

    static final String NAMES = Column.names(COLUMNS);

    /** Inserts the rows that are missing, and locks the others without changing them. */
    final Bulk<Fence> lock;

    final Bulk<Fence> put;
    private final Dialect dialect;
    private final String table;

    FenceSql(Dialect dialect) {
        this.dialect = dialect;
        table = dialect.table("mailbox_fences");
        lock = Bulk.insert(table, COLUMNS, "ON CONFLICT (stripe) DO UPDATE SET sent = 0 WHERE false");
        put = Bulk.upsert(table, COLUMNS);
    }

    Sql find(Collection<Integer> stripes) {
        return find(NAMES, stripes);
    }

    Sql find(String selected, Collection<Integer> stripes) {
        return Sql.of("SELECT " + selected + " FROM " + table + " WHERE ")
                .add(dialect.isAnyNumberOf("stripe", stripes));
    }

    static Fence read(Row row) {
        return new Fence(row.integer(), row.number(), row.number());
    }
}
