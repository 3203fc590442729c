package dev.sluice.sql.internal;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.postgresql.PGConnection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lends connections that lead to a server which takes writes. Each is asked once what is at its other end, and again after
 * any has been refused a write: an old primary that stays up would otherwise keep its connections, and answer reads with
 * what it last knew.
 */
final class PostgresPool {
    /** What may be kept on the server between transactions where a pooler stands before it. */
    enum Pooler {
        /** Nothing, since the next transaction may run in another session. */
        TRANSACTION,
        /** Prepared statements, which the pooler carries from one session to another. */
        PREPARED,
        /** Everything, as if there were none. */
        SESSION
    }

    private static final Logger LOG = LoggerFactory.getLogger(PostgresPool.class);

    private record Checked(int era, Pooler pooler) {}

    private final ConnectionSource source;
    private final Pooler ifPooled;
    private final Map<Object, Checked> checked = Collections.synchronizedMap(new WeakHashMap<>());
    private final AtomicInteger era = new AtomicInteger();
    private final AtomicBoolean hasMetPooler = new AtomicBoolean();

    PostgresPool(ConnectionSource source, Pooler ifPooled) {
        this.source = source;
        this.ifPooled = ifPooled;
    }

    PostgresConnection borrow(boolean autoCommit) throws SQLException {
        return borrow(source, autoCommit);
    }

    /** Never the one that is kept for the engine's own work. */
    PostgresConnection borrowForLong() throws SQLException {
        return borrow(source.direct(), true);
    }

    private PostgresConnection borrow(ConnectionSource from, boolean autoCommit) throws SQLException {
        while (true) {
            PostgresConnection connection = PostgresConnection.borrow(from, era::incrementAndGet);
            try {
                if (isFit(connection)) {
                    connection.jdbc().setAutoCommit(autoCommit);
                    return connection;
                }
            } catch (SQLException | RuntimeException e) {
                connection.close();
                throw e;
            }
            connection.close();
        }
    }

    /** Changes whenever the server may no longer be the primary. */
    int era() {
        return era.get();
    }

    /** Ends a connection that has become read-only. One that was never anything else is an error. */
    private boolean isFit(PostgresConnection connection) throws SQLException {
        Checked last = checked.get(connection.driver());
        Checked now = last;
        if (now == null || now.era() != era.get()) {
            int asOf = era.get();
            Connection jdbc = connection.jdbc();
            jdbc.setAutoCommit(true);
            try (Statement statement = jdbc.createStatement();
                    ResultSet server = statement.executeQuery(
                            "SELECT pg_backend_pid(), current_setting('transaction_read_only')::boolean")) {
                server.next();
                if (server.getBoolean(2)) {
                    checked.remove(connection.driver());
                    connection.abort();
                    if (last == null) {
                        throw new SQLException("the server is read-only, as a standby or a former primary is");
                    }
                    return false;
                }
                now = new Checked(asOf, poolerBefore(server.getInt(1), connection.driver()));
            }
            checked.put(connection.driver(), now);
        }
        connection.behind(now.pooler());
        return true;
    }

    /** A pooler greets its clients with a process id of its own making. */
    private Pooler poolerBefore(int serverProcess, PGConnection driver) {
        if (driver.getBackendPID() == serverProcess) {
            return Pooler.SESSION;
        }
        if (ifPooled == Pooler.TRANSACTION && !hasMetPooler.getAndSet(true)) {
            LOG.info(
                    "PostgreSQL is behind a pooler, so no statement is kept prepared, and other nodes' work is found by polling");
        }
        return ifPooled;
    }
}
