package dev.sluice.sql.internal;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A connection on loan from a pool, which gets it back as it was. Statements gather, and travel together. */
final class PostgresConnection implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PostgresConnection.class);
    /** Longer than a statement may run, so that it ends only a wait for a server that is gone. */
    private static final int NETWORK_TIMEOUT_MILLIS = 60_000;

    private final Connection connection;
    private final boolean wasAutoCommit;
    private final int wasTimeout;
    private final List<Consumer<Row>> readers = new ArrayList<>();
    private Sql unsent = new Sql();

    private PostgresConnection(Connection connection, boolean autoCommit) throws SQLException {
        this.connection = connection;
        wasAutoCommit = connection.getAutoCommit();
        wasTimeout = connection.getNetworkTimeout();
        if (wasTimeout == 0) {
            connection.setNetworkTimeout(Runnable::run, NETWORK_TIMEOUT_MILLIS);
        }
        connection.setAutoCommit(autoCommit);
    }

    static PostgresConnection borrow(DataSource pool, boolean autoCommit) throws SQLException {
        Connection connection = pool.getConnection();
        try {
            return new PostgresConnection(connection, autoCommit);
        } catch (SQLException | RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    Connection jdbc() {
        return connection;
    }

    void add(Sql statement) {
        add(statement, row -> {});
    }

    void add(Sql statement, Consumer<Row> eachRow) {
        unsent.add(readers.isEmpty() ? "" : "; ").add(statement);
        readers.add(eachRow);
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
            for (Consumer<Row> reader : readers) {
                if (hasRows) {
                    Row.forEach(statement.getResultSet(), reader);
                }
                hasRows = statement.getMoreResults();
            }
        } finally {
            unsent = new Sql();
            readers.clear();
        }
    }

    /** Rolls back what was not committed. */
    @Override
    public void close() {
        try (connection) {
            if (!connection.getAutoCommit()) {
                connection.rollback();
            }
            connection.setAutoCommit(wasAutoCommit);
            connection.setNetworkTimeout(Runnable::run, wasTimeout);
        } catch (SQLException e) {
            LOG.debug("A broken connection was given back; the server rolls back its transaction", e);
        }
    }
}
