package dev.sluice.sql.internal;

import static dev.sluice.sql.internal.Column.number;
import static dev.sluice.sql.internal.Column.text;

import dev.sluice.internal.store.query.IncidentFilter;
import dev.sluice.internal.store.row.IncidentRow;
import dev.sluice.internal.store.row.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The statements on incidents. */
final class IncidentSql {
    private static final List<Column<IncidentRow>> COLUMNS = List.of(
            text("id", IncidentRow::id),
            text("flow", IncidentRow::flow),
            text("instance_id", IncidentRow::instanceId),
            text("step", IncidentRow::step),
            number("opened_at", IncidentRow::openedAt),
            number("resolved_at", IncidentRow::resolvedAt),
            text("body", IncidentRow::body));
    private static final String NAMES = Column.names(COLUMNS);

    final Bulk<IncidentRow> put;
    final Bulk<String> deleteOfInstance;
    private final Dialect dialect;
    private final String table;

    IncidentSql(Dialect dialect) {
        this.dialect = dialect;
        table = dialect.table("incidents");
        put = Bulk.upsert(table, COLUMNS);
        deleteOfInstance = Bulk.deleteBy(dialect, table, "instance_id");
    }

    Sql find(String id) {
        return Sql.of("SELECT " + NAMES + " FROM " + table + " WHERE id = ?", id);
    }

    Sql search(IncidentFilter filter, @Nullable Position after, int limit) {
        Sql query = matching(NAMES, filter);
        if (after != null) {
            query.add(" AND (opened_at, " + dialect.idInOrder() + ") < (?, ?)", after.time(), after.id());
        }
        return query.add(" ORDER BY opened_at DESC, " + dialect.idInOrder() + " DESC LIMIT ?", limit);
    }

    Sql count(IncidentFilter filter) {
        return matching("count(*)", filter);
    }

    private Sql matching(String columns, IncidentFilter filter) {
        Sql query = Sql.of("SELECT " + columns + " FROM " + table + " WHERE true")
                .andIfGiven("instance_id = ?", filter.instanceId)
                // An instance is the better index, so beside one the flow is hidden from the planner.
                .andIfGiven(filter.instanceId == null ? "flow = ?" : "flow || '' = ?", filter.flow)
                .andIfGiven("step = ?", filter.step)
                .andWithin("opened_at", filter.opened);
        if (filter.flows != null) {
            query.add(" AND ").add(dialect.isAnyOf("flow", filter.flows));
        }
        return filter.open == null
                ? query
                : query.add(filter.open ? " AND resolved_at IS NULL" : " AND resolved_at IS NOT NULL");
    }

    static IncidentRow read(Row row) {
        return new IncidentRow(
                row.text(), row.text(), row.text(), row.text(), row.number(), row.numberOrNull(), row.text());
    }
}
