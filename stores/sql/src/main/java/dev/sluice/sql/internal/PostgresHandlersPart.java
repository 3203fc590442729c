package dev.sluice.sql.internal;

import dev.sluice.internal.store.commit.HandlersPart;
import dev.sluice.internal.store.commit.StoreTransaction;
import dev.sluice.internal.store.row.StoreException;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A handler's transaction on PostgreSQL. The step's part stands behind a savepoint, so a failed guard gives its locks back
 * and leaves the handler's writes.
 */
final class PostgresHandlersPart implements HandlersPart {
    private static final Logger LOG = LoggerFactory.getLogger(PostgresHandlersPart.class);

    /** It is set for this transaction alone, and so tells it from a next one on the same connection. */
    private static final String IS_STEPS = "sluice.step";

    private final PostgresConnection connection;
    private final PostgresDialect dialect;
    private final Statements sql;
    private final AtomicBoolean ended = new AtomicBoolean();

    private PostgresHandlersPart(PostgresConnection connection, PostgresDialect dialect, Statements sql) {
        this.connection = connection;
        this.dialect = dialect;
        this.sql = sql;
    }

    static PostgresHandlersPart begin(PostgresPool pool, PostgresDialect dialect, Statements sql, long idleMillis) {
        try {
            PostgresConnection connection = pool.borrowForLong();
            try {
                connection.jdbc().setAutoCommit(false);
                // Guards are checked against the rows as they are at the end.
                connection.add(Sql.of("SET TRANSACTION ISOLATION LEVEL READ COMMITTED"));
                connection.add(Sql.of(
                        "SELECT set_config('" + IS_STEPS + "', 'on', true),"
                                + " set_config('idle_in_transaction_session_timeout', ?, true)",
                        Long.toString(Math.min(idleMillis, Integer.MAX_VALUE))));
                connection.send();
                return new PostgresHandlersPart(connection, dialect, sql);
            } catch (SQLException | RuntimeException e) {
                connection.close();
                throw e;
            }
        } catch (SQLException e) {
            throw new StoreException(
                    StoreException.Kind.UNAVAILABLE, "There is no connection for it: " + PostgresErrors.reason(e), e);
        }
    }

    @Override
    public AutoCloseable handle() {
        return connection.jdbc();
    }

    /** Deferred constraints are checked now, so that what the handler wrote is not taken for a clash of the step's. */
    @Override
    public void checkWrites() {
        connection.add(Sql.of("SELECT current_setting('" + IS_STEPS + "', true) = 'on'"), row -> {
            if (!row.flag()) {
                throw new IllegalStateException(
                        "The handler has ended its step's transaction by a statement of its own");
            }
        });
        connection.add(Sql.of("SET CONSTRAINTS ALL IMMEDIATE"));
        try {
            connection.send();
        } catch (SQLException e) {
            throw new IllegalStateException("PostgreSQL refuses the handler's writes: " + PostgresErrors.reason(e), e);
        }
    }

    @Override
    public StoreTransaction resume() {
        if (ended.get()) {
            throw HandlersPart.lost();
        }
        Session session = new StepsPart();
        session.execute(Sql.of("SAVEPOINT sluice_step"));
        session.execute(PostgresDatabase.settingsForWriting());
        return new SqlTransaction(session, sql);
    }

    /** A serialization failure or a deadlock. */
    @Override
    public boolean isClash(Throwable failure) {
        return failure instanceof SQLException e
                && ("40001".equals(e.getSQLState()) || "40P01".equals(e.getSQLState()));
    }

    @Override
    public void abort() {
        if (ended.compareAndSet(false, true)) {
            try {
                try {
                    // A statement that waits for a lock would not notice that its connection is gone.
                    connection.driver().cancelQuery();
                } finally {
                    connection.abort();
                }
            } catch (SQLException e) {
                LOG.debug("A handler's connection was broken already", e);
            }
            connection.close();
        }
    }

    @Override
    public void close() {
        if (ended.compareAndSet(false, true)) {
            connection.close();
        }
    }

    private final class StepsPart extends PostgresSession {
        private boolean isCommitted;

        StepsPart() {
            super(connection, dialect);
        }

        @Override
        public void commit() {
            super.commit();
            isCommitted = true;
        }

        /** If the savepoint is gone, so is the transaction. Its connection must not be held while that is settled. */
        @Override
        public void close() {
            if (isCommitted || !rollBackToSavepoint()) {
                PostgresHandlersPart.this.close();
            }
        }

        private boolean rollBackToSavepoint() {
            connection.dropUnsent();
            execute(Sql.of("ROLLBACK TO sluice_step"));
            execute(Sql.of("RELEASE sluice_step"));
            try {
                connection.send();
                return true;
            } catch (SQLException e) {
                LOG.debug("A handler's transaction is lost", e);
                return false;
            }
        }
    }
}
