package dev.sluice.sql.internal;

import static dev.sluice.sql.internal.Column.json;
import static dev.sluice.sql.internal.Column.number;
import static dev.sluice.sql.internal.Column.text;

import dev.sluice.internal.json.Json;
import dev.sluice.internal.store.commit.Changes.InstanceWrite;
import dev.sluice.internal.store.instance.InstanceHead;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceStatus;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.instance.VariableDelta;
import dev.sluice.internal.store.query.InstanceFilter;
import dev.sluice.internal.store.query.VariableFilter;
import dev.sluice.internal.store.row.Position;
import dev.sluice.internal.store.row.Skim;
import dev.sluice.internal.store.row.StoredText;
import dev.sluice.internal.store.task.TaskTable;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The statements on one table of instances. */
final class InstanceSql {
    private static final List<Column<InstanceHead>> HEAD = List.of(
            text("status", head -> head.status().name()),
            number("version", InstanceHead::version),
            number("rollout", InstanceHead::rollout),
            number("epoch", InstanceHead::epoch),
            number("revision", InstanceHead::revision),
            number("visits", InstanceHead::visits),
            number("kept_events", InstanceHead::keptEvents));
    static final List<Column<InstanceRow>> COLUMNS = Column.concat(
            Column.within(InstanceRow::head, HEAD),
            List.of(
                    text("id", InstanceRow::id),
                    text("flow", InstanceRow::flow),
                    text("business_key", InstanceRow::businessKey),
                    number("started_at", InstanceRow::startedAt),
                    number("ended_at", InstanceRow::endedAt),
                    text("body", InstanceRow::body),
                    json("variables", row -> fields(row.variables(), Set.of()))));

    private static final String HEAD_NAMES = Column.names(HEAD);

    final Bulk<InstanceRow> insert;
    final Bulk<InstanceWrite> update;
    /** As {@code update}, for those that are at the revision before. */
    final Bulk<InstanceWrite> advance;

    final Bulk<String> delete;
    private final Dialect dialect;
    private final String table;
    private final String locksWithHead;

    InstanceSql(Dialect dialect, InstanceTable which) {
        this.dialect = dialect;
        table = dialect.table(which.tableName());
        locksWithHead = "EXISTS (SELECT FROM " + table + " WHERE id = ? AND (" + HEAD_NAMES + ") = ("
                + Column.each(HEAD, "?") + ") FOR UPDATE)";
        insert = Bulk.insert(table, COLUMNS);
        delete = Bulk.deleteBy(dialect, table, "id");
        update = Bulk.update(
                table,
                Column.concat(
                        Column.within(InstanceWrite::head, HEAD),
                        List.of(text("id", InstanceWrite::id), json("patch", write -> patch(write.variables())))),
                Column.each(HEAD, "# = v.#") + ", variables = coalesce(" + dialect.patched("t.variables", "v.patch")
                        + ", t.variables)",
                dialect.hasKey("t.id", "v.id"));
        advance = Bulk.update(
                table, update.columns, update.assignments, update.condition + " AND t.revision + 1 = v.revision");
    }

    String names(Skim skim) {
        return Column.skimmed(COLUMNS, skim, "variables", dialect.variablesFit(skim.mostBytes()));
    }

    Sql find(String selected, Collection<String> ids) {
        return Sql.of("SELECT " + selected + " FROM " + table + " WHERE ").add(dialect.isAnyOf("id", ids));
    }

    Sql findAmong(String selected, String ids) {
        return Sql.of("SELECT " + selected + " FROM " + table + " WHERE " + dialect.isAmong("id", ids));
    }

    /** Gives the id, and then the head. */
    Sql lockHeads(Collection<String> ids) {
        return find("id, " + HEAD_NAMES, ids).add(dialect.locking());
    }

    /** A condition that locks the instance, if it has this head. */
    Sql locksWithHead(String id, InstanceHead head) {
        return Sql.of(locksWithHead, id).addAsTheyAre(Column.valuesOf(HEAD, head));
    }

    Sql search(InstanceFilter filter, @Nullable Position after, int limit, Skim skim) {
        Sql query = matching(names(skim), filter);
        if (after != null) {
            query.add(" AND (started_at, " + dialect.idInOrder() + ") < (?, ?)", after.time(), after.id());
        }
        return query.add(" ORDER BY " + startOf(filter) + " DESC, " + dialect.idInOrder() + " DESC LIMIT ?", limit);
    }

    Sql count(InstanceFilter filter) {
        return matching("count(*)", filter);
    }

    Sql matching(String columns, InstanceFilter filter) {
        // Ids, a business key and the open incidents are the better indexes, so they hide the flow from the planner.
        boolean hidesFlow =
                filter.ids != null || filter.businessKey != null || Objects.equals(filter.hasIncident, true);
        Sql query = Sql.of("SELECT " + columns + " FROM " + table + " i WHERE true")
                .andIfGiven("business_key = ?", filter.businessKey)
                .andIfGiven(hidesFlow ? "flow || '' = ?" : "flow = ?", filter.flow)
                .andBeginningWith("id", filter.idPrefix)
                .andIfGiven(holds("body"), filter.bodyHas)
                .andIfGiven("version = ?", filter.version)
                .andIfGiven("status = ?", filter.status)
                .andIfGiven("rollout < ?", filter.rolloutBelow)
                .andWithin(startOf(filter), filter.started)
                .andWithin("ended_at", filter.ended);
        if (filter.ids != null) {
            query.add(" AND ").add(dialect.isAnyOf("id", filter.ids));
        }
        for (String text : filter.historyHas) {
            query.add(
                    " AND EXISTS (SELECT 1 FROM " + dialect.table("outbox_events") + " o WHERE o.stream = i.id AND "
                            + holds("o.body") + ")",
                    text);
        }
        filter.variables.forEach(variable -> query.add(" AND ").add(has(variable)));
        query.andIfGiven(hasTask("t.step = ?"), filter.step);
        if (filter.hasIncident != null) {
            query.add(" AND ").add(hasIncident(filter.hasIncident, filter.idPrefix));
        }
        if (filter.held != null) {
            query.add(filter.held.wanted() ? " AND (" : " AND NOT (")
                    .add(isHeld(filter.held))
                    .add(")");
        }
        return query;
    }

    /** Beside ids, it is in a form that no index has. */
    private static String startOf(InstanceFilter filter) {
        return filter.ids == null ? "started_at" : "started_at + 0";
    }

    /** A condition: the column holds the text that is given. */
    private static String holds(String column) {
        return "replace(" + column + ", ?, '') <> " + column;
    }

    private String hasTask(String condition) {
        String columns = "SELECT instance_id, step, status, due_at FROM ";
        return "EXISTS (SELECT 1 FROM (" + columns + dialect.table(TaskTable.EXECUTABLE.tableName()) + " UNION ALL "
                + columns + dialect.table(TaskTable.EXTERNAL.tableName()) + ") t WHERE t.instance_id = i.id AND "
                + condition + ")";
    }

    private Sql hasIncident(boolean wanted, @Nullable String idPrefix) {
        String open = "SELECT instance_id FROM " + dialect.table("incidents") + " WHERE resolved_at IS NULL";
        return wanted
                ? Sql.of("id IN (" + open)
                        .andBeginningWith("instance_id", idPrefix)
                        .add(")")
                : Sql.of("NOT EXISTS (" + open + " AND instance_id = i.id)");
    }

    private Sql isHeld(InstanceFilter.Held held) {
        Sql condition = Sql.of("(status = 'PAUSED'");
        if (!held.stoppedFlows().isEmpty()) {
            condition.add(" OR status = 'ACTIVE' AND ").add(dialect.isAnyOf("flow", held.stoppedFlows()));
        }
        return condition.add(
                ") AND " + hasTask("(t.status = 'PAUSED' OR t.status = 'PENDING' AND t.due_at <= ?)"), held.now());
    }

    private Sql has(VariableFilter variable) {
        Sql stored = dialect.variable(StoredText.fieldOf(variable.name()));
        Sql condition = Sql.of("(").add(stored).add(" = ?", variable.json());
        if (variable.number()) {
            String withPoint = variable.json().contains(".") ? variable.json() : variable.json() + ".";
            condition.add(" OR rtrim(").add(stored).add(", '0') = ?", withPoint);
        }
        return condition.add(")");
    }

    static InstanceHead readHead(Row row) {
        return new InstanceHead(
                InstanceStatus.valueOf(row.text()),
                row.integer(),
                row.integer(),
                row.number(),
                row.number(),
                row.integer(),
                row.integer());
    }

    static InstanceRow read(Row row) {
        InstanceHead head = readHead(row);
        InstanceRow bare = new InstanceRow(
                row.text(), row.text(), row.textOrNull(), row.number(), row.numberOrNull(), head, row.text(), Map.of());
        String variables = row.textOrNull();
        return variables == null ? bare.skimmed() : bare.with(variables(variables));
    }

    private static @Nullable Map<String, @Nullable String> patch(VariableDelta delta) {
        return delta.isEmpty() ? null : fields(delta.set(), delta.unset());
    }

    /** Each value's JSON is stored as a string, so that the database has no say in its digits or its order. */
    private static Map<String, @Nullable String> fields(Map<String, String> set, Set<String> unset) {
        Map<String, @Nullable String> fields = new HashMap<>();
        set.forEach((name, json) -> fields.put(StoredText.fieldOf(name), json));
        unset.forEach(name -> fields.put(StoredText.fieldOf(name), null));
        return fields;
    }

    private static Map<String, String> variables(String stored) {
        Map<String, String> variables = new HashMap<>();
        Json.parseObject(stored)
                .forEach((field, json) ->
                        variables.put(StoredText.variableOf(field), (String) Objects.requireNonNull(json)));
        return variables;
    }
}
