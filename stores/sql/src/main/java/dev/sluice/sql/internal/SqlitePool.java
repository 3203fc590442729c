package dev.sluice.sql.internal;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** A bounded number of connections, opened on demand and lent first come, first served. None belongs to a thread. */
final class SqlitePool implements AutoCloseable {
    private static final long WAIT_SECONDS = 60;

    private final Path file;
    private final int size;
    private final List<String> setUp;
    private final Semaphore free;
    private final Deque<SqliteConnection> idle = new ConcurrentLinkedDeque<>();
    private volatile boolean closed;

    SqlitePool(Path file, int size, List<String> setUp) {
        this.file = file;
        this.size = size;
        this.setUp = setUp;
        this.free = new Semaphore(size, true);
    }

    SqliteConnection borrow() throws SQLException {
        try {
            if (!free.tryAcquire(WAIT_SECONDS, TimeUnit.SECONDS)) {
                throw new SQLException("no connection came free in " + WAIT_SECONDS + " seconds");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SQLException("the thread was interrupted", e);
        }
        try {
            if (closed) {
                throw new SQLException("it is closed");
            }
            SqliteConnection connection = idle.pollFirst();
            return connection != null ? connection : connect();
        } catch (SQLException | RuntimeException e) {
            free.release();
            throw e;
        }
    }

    void giveBack(SqliteConnection connection) {
        idle.addFirst(connection);
        free.release();
    }

    void discard(SqliteConnection connection) {
        connection.close();
        free.release();
    }

    /** Waits for the connections that are lent: closing one that is in use would crash the process. */
    @Override
    public void close() {
        closed = true;
        free.acquireUninterruptibly(size);
        idle.forEach(SqliteConnection::close);
        idle.clear();
        free.release(size);
    }

    private SqliteConnection connect() throws SQLException {
        SqliteConnection connection = new SqliteConnection(file);
        try {
            for (String statement : setUp) {
                connection.execute(statement);
            }
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }
}
