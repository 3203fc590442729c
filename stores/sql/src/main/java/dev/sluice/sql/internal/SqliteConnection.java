package dev.sluice.sql.internal;

import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteOpenMode;

/** One connection and its prepared statements, for one thread at a time. */
final class SqliteConnection implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SqliteConnection.class);
    private static final int CACHED_STATEMENTS = 200;
    /** Only another program, or a checkpoint that waits for a reader, can be kept waiting. */
    private static final int BUSY_MILLIS = 2_000;

    private final SQLiteConnection connection;
    private final LinkedHashMap<String, PreparedStatement> statements = new LinkedHashMap<>(64, 0.75f, true);
    private final IdentityHashMap<Bulk<?>, String> rendered = new IdentityHashMap<>();

    SqliteConnection(Path file) throws SQLException {
        SQLiteConfig config = new SQLiteConfig();
        config.setBusyTimeout(BUSY_MILLIS);
        config.setGetGeneratedKeys(false);
        config.setOpenMode(SQLiteOpenMode.NOMUTEX);
        // As a URI, so that a ? in the name is not taken for the start of options.
        connection = config.createConnection("jdbc:sqlite:" + file.toUri()).unwrap(SQLiteConnection.class);
        // Transactions are begun and ended in SQL. This keeps the driver from trying its own after every statement.
        connection.getConnectionConfig().setAutoCommit(false);
    }

    void execute(String statement) throws SQLException {
        run(Sql.of(statement), row -> {});
    }

    long queryNumber(String query) throws SQLException {
        List<Long> found = new ArrayList<>();
        run(Sql.of(query), row -> found.add(row.number()));
        return found.getFirst();
    }

    void run(Sql sql, Consumer<Row> eachRow) throws SQLException {
        String text = sql.text();
        PreparedStatement statement = prepare(text);
        try {
            for (int i = 0; i < sql.values().size(); i++) {
                statement.setObject(i + 1, sql.values().get(i));
            }
            if (statement.execute()) {
                Row.forEach(statement.getResultSet(), eachRow);
            }
        } catch (SQLException e) {
            throw forget(text, e);
        }
    }

    <R> void change(Bulk<R> bulk, List<R> rows) throws SQLException {
        String text = rendered.computeIfAbsent(bulk, SqliteDialect::render);
        PreparedStatement statement = prepare(text);
        try {
            for (R row : rows) {
                for (int i = 0; i < bulk.columns.size(); i++) {
                    statement.setObject(i + 1, bulk.columns.get(i).getter().apply(row));
                }
                statement.addBatch();
            }
            statement.executeBatch();
        } catch (SQLException e) {
            throw forget(text, e);
        } catch (RuntimeException e) {
            throw forget(text, e);
        }
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            LOG.warn("A connection to SQLite did not close cleanly; what was committed is safe", e);
        }
    }

    private PreparedStatement prepare(String text) throws SQLException {
        PreparedStatement statement = statements.get(text);
        if (statement == null) {
            if (statements.size() == CACHED_STATEMENTS) {
                statements.pollFirstEntry().getValue().close();
            }
            statement = connection.prepareStatement(text);
            statements.put(text, statement);
        }
        return statement;
    }

    /** A statement that failed may have been finalized by the driver, or still hold part of a batch. */
    private <E extends Exception> E forget(String text, E failure) {
        try {
            Objects.requireNonNull(statements.remove(text)).close();
        } catch (SQLException e) {
            failure.addSuppressed(e);
        }
        return failure;
    }
}
