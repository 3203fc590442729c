package dev.sluice.sql.internal;

import dev.sluice.internal.json.Json;
import java.util.Collection;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** SQLite has one writer, so nothing needs locking, and it plans without statistics, so nothing needs steering. */
final class SqliteDialect implements Dialect {
    private static final Pattern GIVEN_VALUE = Pattern.compile("\\bv\\.(\\w+)");

    /** The statement for one row, whose parameters are the columns in order. */
    static String render(Bulk<?> bulk) {
        String statement = switch (bulk.verb) {
            case INSERT ->
                "INSERT INTO " + bulk.table + " (" + Column.names(bulk.columns) + ") VALUES ("
                        + Column.each(bulk.columns, "v.#") + ") ";
            case UPDATE -> "UPDATE " + bulk.table + " AS t SET " + bulk.assignments + " WHERE ";
            case DELETE -> "DELETE FROM " + bulk.table + " AS t WHERE ";
        };
        List<String> names = bulk.columns.stream().map(Column::name).toList();
        return GIVEN_VALUE
                .matcher(statement + bulk.condition)
                .replaceAll(value -> "?" + (names.indexOf(value.group(1)) + 1));
    }

    @Override
    public String table(String name) {
        return name;
    }

    @Override
    public Sql tableNames() {
        return Sql.of("SELECT name FROM sqlite_schema WHERE type = 'table'");
    }

    @Override
    public Sql columnNames(String table) {
        return Sql.of("SELECT name FROM pragma_table_info(?)", table);
    }

    @Override
    public String definition(String template) {
        return template.replaceAll("\\{(schema|churning|updated|room in \\w+)}", "")
                .replaceAll("\\{(key|json)}", "text")
                .replace("{id}", idInOrder());
    }

    @Override
    public Sql isAnyOf(String column, Collection<String> values) {
        return values.size() == 1
                ? Sql.of(column + " = ?", values.iterator().next())
                : isIn(column, values.stream().map(NulEscape::apply).toList());
    }

    @Override
    public Sql isAnyNumberOf(String column, Collection<Integer> values) {
        return isIn(column, values);
    }

    @Override
    public String isAmong(String column, String query) {
        return column + " IN (" + query + ")";
    }

    @Override
    public Sql forEachOf(Collection<String> values, UnaryOperator<Sql> query) {
        return values.stream()
                .map(value -> Sql.of("SELECT * FROM (")
                        .add(query.apply(Sql.of("?", value)))
                        .add(")"))
                .reduce((first, next) -> first.add(" UNION ALL ").add(next))
                .orElseThrow();
    }

    private static Sql isIn(String column, Collection<?> values) {
        return Sql.of(column + " IN (SELECT value FROM json_each(?))", Json.write(values));
    }

    @Override
    public String hasKey(String column, String value) {
        return column + " = " + value;
    }

    @Override
    public String idInOrder() {
        return "id";
    }

    @Override
    public String locking() {
        return "";
    }

    @Override
    public String lockingFreeRows() {
        return "";
    }

    @Override
    public Sql variable(String field) {
        return Sql.of("variables ->> ?", "$.\"" + field + "\"");
    }

    @Override
    public String variablesFit(int bytes) {
        return "octet_length(variables) <= " + bytes;
    }

    @Override
    public String patched(String object, String patch) {
        return "CASE WHEN " + patch + " IS NOT NULL THEN json_patch(" + object + ", " + patch + ") END";
    }

    @Override
    public String without(String array, String removed) {
        return "(SELECT json_group_array(value) FROM json_each(" + array
                + ") WHERE value NOT IN (SELECT value FROM json_each(" + removed + ")))";
    }
}
