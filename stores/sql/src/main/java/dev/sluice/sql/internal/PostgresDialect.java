package dev.sluice.sql.internal;

import dev.sluice.SluiceException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A queue table is often empty when its statistics are taken, and to the planner every way through an empty table costs
 * the same. So besides switching off sequential scans, these statements leave it no second index to choose.
 */
final class PostgresDialect implements Dialect {
    /** Vacuum by the count of dead rows, whatever the backlog, and without pauses. Truncating would lock the table. */
    private static final String VACUUM = "autovacuum_vacuum_scale_factor = 0.01, autovacuum_vacuum_threshold = 2000, "
            + "autovacuum_vacuum_cost_delay = 0, vacuum_truncate = false";

    private record Form(Bulk<?> bulk, boolean single, String gate) {}

    private final String schema;
    private final Map<Form, String> rendered = new ConcurrentHashMap<>();

    PostgresDialect(String schema) {
        if (!schema.matches("[\\w-]{1,63}")) {
            throw new SluiceException(
                    SluiceException.Code.BAD_REQUEST,
                    "A schema's name has 1 to 63 ASCII letters, digits, hyphens and underscores");
        }
        this.schema = schema;
    }

    String schema() {
        return schema;
    }

    String quotedSchema() {
        return '"' + schema + '"';
    }

    /**
     * One statement for all rows, with an array for each column.
     *
     * @param single gives the only row as it is, since the server takes longer to unpack arrays of one than to write it
     * @param gate a condition without which it writes nothing
     */
    <R> Sql statement(Bulk<R> bulk, List<R> rows, boolean single, String gate) {
        Sql statement = Sql.of(rendered.computeIfAbsent(new Form(bulk, single, gate), PostgresDialect::render));
        return statement.addAsTheyAre(
                single
                        ? Column.valuesOf(bulk.columns, rows.getFirst())
                        : bulk.columns.stream()
                                .map(column -> valuesOf(column, rows))
                                .toList());
    }

    private static <R> Object valuesOf(Column<R> column, List<R> rows) {
        @Nullable
        Object[] values = switch (column.type()) {
            case TEXT, JSON -> new String[rows.size()];
            case NUMBER -> new Long[rows.size()];
            case FLAG -> new Boolean[rows.size()];
        };
        int index = 0;
        for (R row : rows) {
            values[index++] = column.getter().apply(row);
        }
        return values;
    }

    private static String render(Form form) {
        Bulk<?> bulk = form.bulk();
        String dimension = form.single() ? "" : "[]";
        String names = Column.names(bulk.columns);
        String given = bulk.columns.stream()
                .map(column -> switch (column.type()) {
                    case TEXT -> "?::text" + dimension;
                    case JSON -> "?::text" + dimension + "::jsonb" + dimension;
                    case NUMBER -> "?::bigint" + dimension;
                    case FLAG -> "?::boolean" + dimension;
                })
                // Under FROM, unnest would first copy each array into a table of its own.
                .map(value -> form.single() ? value : "unnest(" + value + ")")
                .collect(Collectors.joining(", ", "(SELECT ", ") AS v(" + names + ") WHERE " + form.gate()));
        return switch (bulk.verb) {
            case INSERT ->
                "INSERT INTO " + bulk.table + " (" + names + ") SELECT * FROM " + given + " " + bulk.condition;
            case UPDATE ->
                "UPDATE " + bulk.table + " t SET " + bulk.assignments + " FROM " + given + " AND " + bulk.condition;
            case DELETE -> "DELETE FROM " + bulk.table + " t USING " + given + " AND " + bulk.condition;
        };
    }

    @Override
    public String table(String name) {
        return quotedSchema() + "." + name;
    }

    @Override
    public Sql tableNames() {
        return Sql.of("SELECT tablename FROM pg_catalog.pg_tables WHERE schemaname = ?", schema);
    }

    @Override
    public Sql columnNames(String table) {
        return Sql.of("SELECT attname FROM pg_catalog.pg_attribute WHERE attrelid = ?::text::regclass", table(table));
    }

    @Override
    public String definition(String template) {
        return template.replace("{schema}", table(""))
                .replace("{key}", "text COLLATE \"C\"")
                .replace("{json}", "jsonb")
                .replace("{id}", idInOrder())
                .replace("{churning}", "WITH (" + VACUUM + ")")
                // With room on its page, a row is updated without touching any index.
                .replace("{updated}", "WITH (fillfactor = 70, " + VACUUM + ")")
                // A group may rewrite every row of a page.
                .replaceAll("\\{room in (\\w+)}", "ALTER TABLE " + table("$1") + " SET (fillfactor = 50)");
    }

    @Override
    public List<Sql> identifyRowsByContent(String table) {
        return List.of(Sql.of("ALTER TABLE " + table(table) + " REPLICA IDENTITY FULL"));
    }

    @Override
    public List<Sql> shutOutEarlierReleases() {
        return PostgresFormatFence.statements(this);
    }

    @Override
    public Sql isAnyOf(String column, Collection<String> values) {
        Object array = values.stream().map(NulEscape::apply).toArray(String[]::new);
        return Sql.of(column + " = ANY (?::text[])", array);
    }

    @Override
    public Sql isAnyNumberOf(String column, Collection<Integer> values) {
        Object array = values.toArray(Integer[]::new);
        return Sql.of(column + " = ANY (?::integer[])", array);
    }

    @Override
    public String isAmong(String column, String query) {
        return column + " = ANY (ARRAY(" + query + "))";
    }

    @Override
    public Sql forEachOf(Collection<String> values, UnaryOperator<Sql> query) {
        Object array = values.stream().map(NulEscape::apply).toArray(String[]::new);
        return Sql.of("SELECT found.* FROM unnest(?::text[]) AS v(value), LATERAL (", array)
                .add(query.apply(Sql.of("v.value")))
                .add(") found");
    }

    /** Unlike an equality, this cannot be a hash or merge join, nor give a reason to walk the whole index. */
    @Override
    public String hasKey(String column, String value) {
        return column + " = ANY (ARRAY[" + value + "])";
    }

    /** Sorts as "C" does, but under another name, so that a look-up by id can use only the primary key. */
    @Override
    public String idInOrder() {
        return "id COLLATE \"POSIX\"";
    }

    @Override
    public String locking() {
        return " ORDER BY id FOR UPDATE";
    }

    @Override
    public String lockingFreeRows() {
        return " FOR UPDATE SKIP LOCKED";
    }

    @Override
    public Sql variable(String field) {
        return Sql.of("variables ->> ?::text", field);
    }

    /** From the cheapest measure to the dearest: as stored, which may be compressed; unpacked, by an empty path; and as text. */
    @Override
    public String variablesFit(int bytes) {
        return "pg_column_size(variables) <= " + bytes + " AND pg_column_size(variables #> '{}') <= " + 2L * bytes
                + " AND octet_length(variables::text) <= " + bytes;
    }

    @Override
    public String patched(String object, String patch) {
        return "jsonb_strip_nulls(" + object + " || " + patch + ")";
    }

    /** A path, since a subquery over the elements takes several times as long. */
    @Override
    public String without(String array, String removed) {
        return "jsonb_path_query_array(" + array + ", '$[*] ? (!(@ == $removed[*]))', jsonb_build_object('removed', "
                + removed + "))";
    }
}
