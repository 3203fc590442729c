package dev.sluice.sql.internal;

import dev.sluice.sql.internal.PostgresPool.Pooler;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A connection on loan from a pool, which gets it back as it was. Statements gather, and travel together. */
final class PostgresConnection implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PostgresConnection.class);
    /** Longer than a statement may run, so that it ends only a wait for a server that is gone. */
    private static final int NETWORK_TIMEOUT_MILLIS = 60_000;

    private record Reader(Consumer<Row> eachRow, IntConsumer ofCount) {}

    private final @Nullable ConnectionSource source;
    private final Connection connection;
    private final PGConnection driver;
    private final Runnable onReadOnly;
    private final boolean wasAutoCommit;
    private final int wasTimeout;
    private final int wasPrepareThreshold;
    private final List<Reader> readers = new ArrayList<>();
    private Sql unsent = new Sql();
    private boolean closed;
    private Pooler pooler = Pooler.SESSION;

    private PostgresConnection(@Nullable ConnectionSource source, Connection connection, Runnable onReadOnly)
            throws SQLException {
        this.source = source;
        this.connection = connection;
        this.onReadOnly = onReadOnly;
        driver = connection.unwrap(PGConnection.class);
        wasPrepareThreshold = driver.getPrepareThreshold();
        wasAutoCommit = connection.getAutoCommit();
        wasTimeout = connection.getNetworkTimeout();
        if (wasTimeout == 0) {
            connection.setNetworkTimeout(Runnable::run, NETWORK_TIMEOUT_MILLIS);
        }
    }

    static PostgresConnection borrow(ConnectionSource source, Runnable onReadOnly) throws SQLException {
        Connection connection = source.take();
        try {
            return new PostgresConnection(source, connection, onReadOnly);
        } catch (SQLException | RuntimeException e) {
            source.discard(connection);
            throw e;
        }
    }

    /** One that is in a caller's transaction, which closing this leaves open. */
    static PostgresConnection visit(Connection callers) throws SQLException {
        return new PostgresConnection(null, callers, () -> {});
    }

    Connection jdbc() {
        return connection;
    }

    PGConnection driver() {
        return driver;
    }

    /** In another session, a prepared statement's name would be unknown, or stand for some other statement. */
    void behind(Pooler found) {
        pooler = found;
        if (found == Pooler.TRANSACTION) {
            driver.setPrepareThreshold(0);
        }
    }

    boolean keepsItsSession() {
        return pooler == Pooler.SESSION;
    }

    /** Ends it for good. Its pool finds that out when it is given back. */
    void abort() throws SQLException {
        connection.abort(Runnable::run);
    }

    void add(Sql statement) {
        add(statement, row -> {});
    }

    void add(Sql statement, Consumer<Row> eachRow) {
        add(statement, new Reader(eachRow, count -> {}));
    }

    void addCounted(Sql change, IntConsumer ofCount) {
        add(change, new Reader(row -> {}, ofCount));
    }

    private void add(Sql statement, Reader reader) {
        unsent.add(readers.isEmpty() ? "" : "; ").add(statement);
        readers.add(reader);
    }

    /** One round trip and, outside a transaction, one transaction. */
    void send() throws SQLException {
        if (readers.isEmpty()) {
            return;
        }
        try (PreparedStatement statement = connection.prepareStatement(unsent.text())) {
            for (int i = 0; i < unsent.values().size(); i++) {
                statement.setObject(i + 1, unsent.values().get(i));
            }
            boolean hasRows = statement.execute();
            for (Reader reader : readers) {
                if (hasRows) {
                    Row.forEach(statement.getResultSet(), reader.eachRow());
                } else {
                    reader.ofCount().accept(statement.getUpdateCount());
                }
                hasRows = statement.getMoreResults();
            }
        } catch (SQLException e) {
            if (PostgresErrors.READ_ONLY.equals(e.getSQLState())) {
                onReadOnly.run();
            }
            throw e;
        } finally {
            dropUnsent();
        }
    }

    void dropUnsent() {
        unsent = new Sql();
        readers.clear();
    }

    /** Rolls back what was not committed. */
    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        try {
            boolean isSound = restore();
            if (source != null && isSound) {
                source.giveBack(connection);
            } else if (source != null) {
                source.discard(connection);
            }
        } catch (SQLException e) {
            LOG.debug("The pool did not take a connection back", e);
        }
    }

    private boolean restore() {
        try {
            if (source != null) {
                if (!connection.getAutoCommit()) {
                    connection.rollback();
                }
                connection.setAutoCommit(wasAutoCommit);
            }
            driver.setPrepareThreshold(wasPrepareThreshold);
            connection.setNetworkTimeout(Runnable::run, wasTimeout);
            return true;
        } catch (SQLException | RuntimeException e) {
            LOG.debug("A broken connection was given back; the server rolls back its transaction", e);
            return false;
        }
    }
}
