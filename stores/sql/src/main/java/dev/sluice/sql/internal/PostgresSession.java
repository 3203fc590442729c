package dev.sluice.sql.internal;

import dev.sluice.internal.store.row.StoreException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** A transaction on PostgreSQL. */
class PostgresSession implements Session {
    private static final String LOCK_FLOWS = "SELECT CASE WHEN writes THEN pg_advisory_xact_lock(?, flow) ELSE"
            + " pg_advisory_xact_lock_shared(?, flow) END FROM unnest(?::integer[], ?::boolean[]) AS v(flow, writes)";

    private final PostgresConnection connection;
    private final PostgresDialect dialect;
    private boolean expectsSingleRows;

    PostgresSession(PostgresConnection connection, PostgresDialect dialect) {
        this.connection = connection;
        this.dialect = dialect;
    }

    /**
     * Advisory locks, because they queue: under a stream of {@code FOR SHARE}, a stop could wait for ever. They also
     * write nothing, and cover a flow that has no row yet. Two flows with one hash only wait for each other's stops.
     */
    @Override
    public void lockFlows(Set<String> shared, Set<String> exclusive) {
        Map<Integer, Boolean> writesByKey = new TreeMap<>();
        shared.forEach(flow -> writesByKey.put(flow.hashCode(), false));
        exclusive.forEach(flow -> writesByKey.put(flow.hashCode(), true));
        if (!writesByKey.isEmpty()) {
            int space = dialect.schema().hashCode();
            execute(Sql.of(
                    LOCK_FLOWS,
                    space,
                    space,
                    writesByKey.keySet().toArray(Integer[]::new),
                    writesByKey.values().toArray(Boolean[]::new)));
        }
    }

    @Override
    public void query(Sql query, Consumer<Row> eachRow) {
        connection.add(query, eachRow);
    }

    @Override
    public void execute(Sql statement) {
        connection.add(statement);
    }

    @Override
    public <R> void change(Bulk<R> statement, List<R> rows) {
        if (!rows.isEmpty()) {
            execute(dialect.statement(statement, rows, expectsSingleRows && rows.size() == 1, "true"));
        }
    }

    /** The answer says, once this has been flushed, whether the statement found every row. */
    <R> BooleanSupplier changeAll(Bulk<R> statement, List<R> rows) {
        AtomicInteger changed = new AtomicInteger();
        if (!rows.isEmpty()) {
            connection.addCounted(dialect.statement(statement, rows, false, "true"), changed::set);
        }
        return () -> changed.get() == rows.size();
    }

    /** Each mix of forms is prepared as a whole, so groups keep to one form whatever their sizes. */
    @Override
    public void expectSingleRows() {
        expectsSingleRows = true;
    }

    @Override
    public void flush() {
        try {
            connection.send();
        } catch (SQLException e) {
            throw PostgresErrors.translate(e);
        }
    }

    @Override
    public void commit() {
        connection.add(Sql.of("COMMIT"));
        try {
            connection.send();
        } catch (SQLException e) {
            if (PostgresErrors.isRefusal(e)) {
                throw PostgresErrors.translate(e);
            }
            throw new StoreException(
                    StoreException.Kind.OUTCOME_UNKNOWN,
                    "PostgreSQL did not confirm a commit: " + PostgresErrors.reason(e),
                    e);
        }
    }

    @Override
    public void close() {
        connection.close();
    }
}
