package dev.sluice.sql.internal;

import dev.sluice.SluiceException;
import dev.sluice.internal.store.commit.Changes;
import dev.sluice.internal.store.commit.HandlersPart;
import dev.sluice.internal.store.query.QueryRepository;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.shared.JoinedTransaction;
import dev.sluice.internal.store.shared.StepTransaction;
import dev.sluice.internal.store.task.TaskRow;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/**
 * A caller's transaction on PostgreSQL. Its name is a local setting, which a rollback to a savepoint takes back with the rows.
 * Statements are prepared or not as the caller's own are, so whatever suits its pooler holds.
 */
final class PostgresJoined implements JoinedTransaction {
    private final PostgresConnection connection;
    private final PostgresDialect dialect;
    private final Statements sql;
    private final String nameSetting;
    private @Nullable String name;
    private boolean isSerializable;

    private PostgresJoined(PostgresConnection connection, PostgresDialect dialect, Statements sql) {
        this.connection = connection;
        this.dialect = dialect;
        this.sql = sql;
        this.nameSetting =
                "sluice.transaction_" + Integer.toHexString(dialect.schema().hashCode());
    }

    static PostgresJoined to(AutoCloseable transaction, String database, PostgresDialect dialect, Statements sql) {
        if (!(transaction instanceof Connection callers)) {
            throw notAConnection(transaction.getClass());
        }
        try {
            if (!callers.isWrapperFor(PGConnection.class)) {
                throw JoinedTransaction.refusal("its store is on PostgreSQL, and the connection is not");
            }
            if (callers.getAutoCommit()) {
                throw JoinedTransaction.refusal("the connection is in auto-commit mode, and so has none");
            }
            PostgresJoined joined = new PostgresJoined(PostgresConnection.visit(callers), dialect, sql);
            try {
                joined.look(database);
                return joined;
            } catch (SQLException | RuntimeException e) {
                joined.close();
                throw e;
            }
        } catch (SQLException e) {
            throw PostgresErrors.translate(e);
        }
    }

    static SluiceException notAConnection(Class<?> type) {
        return JoinedTransaction.refusal(
                "its store is on PostgreSQL, which needs a java.sql.Connection and not a " + type.getName());
    }

    private void look(String database) throws SQLException {
        connection.add(
                Sql.of(
                        "SELECT current_database() = ? AND to_regclass(?) IS NOT NULL,"
                                + " current_setting('transaction_read_only')::boolean,"
                                + " current_setting('transaction_isolation') = 'serializable',"
                                + " nullif(current_setting(?, true), '')",
                        database,
                        dialect.table(Shelf.REQUESTS.tableName()),
                        nameSetting),
                row -> {
                    if (!row.flag()) {
                        throw JoinedTransaction.refusal("the connection is not to the database " + database
                                + ", where its store is in the schema " + dialect.schema());
                    }
                    if (row.flag()) {
                        throw JoinedTransaction.refusal("it is read-only");
                    }
                    isSerializable = row.flag();
                    name = row.textOrNull();
                });
        connection.send();
    }

    @Override
    public QueryRepository reads() {
        return new SqlRepository(new Reader(), sql);
    }

    @Override
    public @Nullable String name() {
        return name;
    }

    @Override
    public boolean readsClash() {
        return isSerializable;
    }

    @Override
    public void insert(String newName, List<TaskRow> tasks, List<Document> documents) {
        Session session = new PostgresSession(connection, dialect);
        session.execute(Sql.of("SELECT set_config(?, ?, true)", nameSetting, newName));
        session.expectSingleRows();
        new ChangeWriter(sql, session).write(Changes.inserting(tasks, documents));
        session.flush();
    }

    @Override
    public void close() {
        connection.close();
    }

    /** The database as far as reading needs it. */
    private final class Reader implements Database {
        @Override
        public Dialect dialect() {
            return dialect;
        }

        /** Rolling back to the savepoint gives the caller its settings back. */
        @Override
        public <T> List<T> read(Database.Access access, Sql query, Function<Row, T> reader) {
            List<T> found = new ArrayList<>();
            Session session = new PostgresSession(connection, dialect);
            session.execute(Sql.of("SAVEPOINT sluice_read"));
            session.execute(PostgresDatabase.settingsFor(access));
            session.query(query, row -> found.add(reader.apply(row)));
            session.execute(Sql.of("ROLLBACK TO sluice_read"));
            session.execute(Sql.of("RELEASE sluice_read"));
            session.flush();
            return found;
        }

        @Override
        public Session begin() {
            throw onlyReads();
        }

        @Override
        public Session beginMigration() {
            throw onlyReads();
        }

        @Override
        public JoinedTransaction join(AutoCloseable transaction, Statements statements) {
            throw onlyReads();
        }

        @Override
        public HandlersPart beginForHandler(StepTransaction.Terms terms, Statements statements) {
            throw onlyReads();
        }

        @Override
        public long currentTimeMillis() {
            throw onlyReads();
        }

        @Override
        public int writers() {
            return 0;
        }

        @Override
        public boolean isExclusive() {
            return false;
        }

        @Override
        public void close() {}

        private static UnsupportedOperationException onlyReads() {
            return new UnsupportedOperationException("It only reads rows, in a caller's transaction");
        }
    }
}
