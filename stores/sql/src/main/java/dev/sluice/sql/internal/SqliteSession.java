package dev.sluice.sql.internal;

import dev.sluice.internal.store.row.StoreException;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.sqlite.SQLiteErrorCode;

/** A transaction on the one writer. Statements run at once, as there is no round trip to save. */
final class SqliteSession implements Session {
    private final SqlitePool pool;
    private final SqliteConnection connection;
    private final SqliteWal wal;
    private boolean committed;
    private boolean closed;

    SqliteSession(SqlitePool pool, SqliteConnection connection, SqliteWal wal) {
        this.pool = pool;
        this.connection = connection;
        this.wal = wal;
    }

    @Override
    public void lockFlows(Set<String> shared, Set<String> exclusive) {
        // There is no other transaction.
    }

    @Override
    public void query(Sql query, Consumer<Row> eachRow) {
        try {
            connection.run(query, eachRow);
        } catch (SQLException e) {
            throw SqliteDatabase.translate(e);
        }
    }

    @Override
    public void execute(Sql statement) {
        query(statement, row -> {});
    }

    @Override
    public <R> void change(Bulk<R> statement, List<R> rows) {
        try {
            if (!rows.isEmpty()) {
                connection.change(statement, rows);
            }
        } catch (SQLException e) {
            throw SqliteDatabase.translate(e);
        }
    }

    @Override
    public void flush() {
        // Nothing is held back.
    }

    @Override
    public void commit() {
        try {
            connection.execute("COMMIT");
        } catch (SQLException e) {
            // After a failed sync the commit may be in the log all the same. On a full disk it never got there.
            boolean isFull = e.getErrorCode() == SQLiteErrorCode.SQLITE_FULL.code;
            throw new StoreException(
                    isFull ? StoreException.Kind.UNAVAILABLE : StoreException.Kind.OUTCOME_UNKNOWN,
                    "The SQLite store could not commit: " + e.getMessage(),
                    e);
        }
        committed = true;
        wal.trimIfLarge(connection);
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        try {
            if (!committed) {
                connection.execute("ROLLBACK");
            }
            pool.giveBack(connection);
        } catch (SQLException e) {
            // SQLite may have rolled back by itself. A new connection is in a known state either way.
            pool.discard(connection);
        }
    }
}
