package dev.sluice.sql.internal;

import dev.sluice.internal.store.row.StoreException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Connections from an application's pool. Its threads may hold all the others while they wait for Sluice, so the last one
 * is never given back. Whoever finds that one in use gets it next, or another from the pool if that comes sooner.
 */
final class SharedConnections implements ConnectionSource, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SharedConnections.class);

    private final DataSource pool;
    private final Lock lock = new ReentrantLock(true);
    private final Condition changed = lock.newCondition();
    private final Deque<Connection> idle = new ArrayDeque<>();
    private int inUse;
    private int waiting;
    private int fetching;
    private @Nullable Exception lastFailure;
    private long failures;
    private boolean closed;

    SharedConnections(DataSource pool) {
        this.pool = pool;
    }

    @Override
    public Connection take() {
        lock.lock();
        waiting++;
        try {
            long failuresBefore = failures;
            while (idle.isEmpty()) {
                boolean poolHasFailed = failures != failuresBefore;
                if (poolHasFailed && inUse == 0) {
                    throw noConnection(lastFailure);
                }
                if (!poolHasFailed && fetching < waiting) {
                    fetching++;
                    Thread.ofVirtual().name("sluice-connect").start(this::fetch);
                }
                changed.await();
            }
            inUse++;
            return idle.removeFirst();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StoreException(
                    StoreException.Kind.UNAVAILABLE, "The thread was interrupted while it waited for a connection", e);
        } finally {
            waiting--;
            lock.unlock();
        }
    }

    @Override
    public void giveBack(Connection connection) {
        change(() -> {
            inUse--;
            idle.addLast(connection);
        });
    }

    @Override
    public void discard(Connection connection) throws SQLException {
        change(() -> inUse--);
        connection.close();
    }

    @Override
    public ConnectionSource direct() {
        return ConnectionSource.of(pool);
    }

    @Override
    public void close() {
        change(() -> closed = true);
    }

    private void fetch() {
        try {
            Connection connection = pool.getConnection();
            change(() -> {
                fetching--;
                idle.addLast(connection);
            });
        } catch (SQLException | RuntimeException e) {
            change(() -> {
                fetching--;
                failures++;
                lastFailure = e;
            });
        }
    }

    /** Wakes those who wait, and gives the pool back what nobody needs. */
    private void change(Runnable change) {
        Deque<Connection> surplus = new ArrayDeque<>();
        lock.lock();
        try {
            change.run();
            while (idle.size() > Math.max(waiting, closed ? 0 : 1)) {
                surplus.add(idle.removeFirst());
            }
            changed.signalAll();
        } finally {
            lock.unlock();
        }
        for (Connection connection : surplus) {
            try {
                connection.close();
            } catch (SQLException e) {
                LOG.debug("The pool did not take a connection back", e);
            }
        }
    }

    private static StoreException noConnection(@Nullable Exception cause) {
        return new StoreException(
                StoreException.Kind.UNAVAILABLE,
                "The application's DataSource gave no connection: "
                        + (cause == null ? "" : PostgresErrors.reason(cause)),
                cause);
    }
}
