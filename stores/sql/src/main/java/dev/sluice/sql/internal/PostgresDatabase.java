package dev.sluice.sql.internal;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.sluice.SluiceException;
import dev.sluice.internal.store.commit.ConditionalCommit;
import dev.sluice.internal.store.commit.HandlersPart;
import dev.sluice.internal.store.commit.Hints;
import dev.sluice.internal.store.row.StoreException;
import dev.sluice.internal.store.row.StoreFormat;
import dev.sluice.internal.store.shared.JoinedTransaction;
import dev.sluice.internal.store.shared.StepTransaction;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.IntConsumer;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** PostgreSQL through a pool. Every setting is made for one transaction, so the pool may be the application's. */
final class PostgresDatabase implements Database {
    private static final int WRITERS = Math.clamp(Runtime.getRuntime().availableProcessors() / 2, 2, 4);
    private static final int READERS = 5;
    private static final int CONNECTIONS = WRITERS + READERS + 3;
    private static final int LONGEST_WAIT_TO_READ_SECONDS = 10;

    private static final String ALWAYS = "SELECT " + local("jit", "off") + ", " + local("statement_timeout", "50s");
    private static final String BY_INDEX = String.join(
            ", ",
            ALWAYS,
            local("enable_seqscan", "off"),
            local("enable_bitmapscan", "off"),
            local("enable_sort", "off"));
    private static final String KEYED = BY_INDEX + ", " + local("plan_cache_mode", "force_generic_plan");
    private static final String PAGED = BY_INDEX + ", " + local("plan_cache_mode", "force_custom_plan");
    private static final String FREE = ALWAYS + ", " + local("plan_cache_mode", "force_custom_plan");
    private static final String DECLARE_FORMAT =
            local(PostgresFormatFence.SETTING, Integer.toString(StoreFormat.NEWEST.number()));
    /** The server frees the locks of a node that froze or was cut off. Durability does not follow a lax default. */
    private static final String WRITING = KEYED + ", " + local("idle_in_transaction_session_timeout", "10s")
            + ", " + DECLARE_FORMAT
            + ", CASE current_setting('synchronous_commit') WHEN 'off' THEN " + local("synchronous_commit", "on")
            + " END";

    private final PostgresPool pool;
    private final PostgresDialect dialect;
    private final IntConsumer allowConnections;
    private final Runnable closePool;
    private final Hints hints;
    /** The pool lets newcomers pass those who wait. This puts reads in line, and leaves connections for writing. */
    private final Semaphore readers = new Semaphore(READERS, true);

    private volatile String databaseName = "";

    private PostgresDatabase(
            PostgresPool pool, PostgresDialect dialect, IntConsumer allowConnections, Runnable closePool) {
        this.allowConnections = allowConnections;
        this.pool = pool;
        this.dialect = dialect;
        this.closePool = closePool;
        this.hints = new Hints(new PostgresHints(pool, dialect));
    }

    static PostgresDatabase borrowing(DataSource pool, PostgresDialect dialect) {
        SharedConnections shared = new SharedConnections(pool);
        return new PostgresDatabase(
                        new PostgresPool(shared, PostgresPool.Pooler.TRANSACTION), dialect, size -> {}, shared::close)
                .checked("the PostgreSQL store on the application's DataSource");
    }

    static PostgresDatabase connect(PostgresUrl url, PostgresDialect dialect) {
        String name = "the PostgreSQL store " + url.address();
        HikariConfig config = new HikariConfig();
        config.setPoolName("sluice");
        config.setDriverClassName(org.postgresql.Driver.class.getName());
        config.setJdbcUrl(url.jdbcUrl());
        config.setDataSourceProperties(url.properties());
        config.setMaximumPoolSize(CONNECTIONS);
        config.setMinimumIdle(0);
        config.setConnectionTimeout(5_000);
        config.setValidationTimeout(2_000);
        HikariDataSource pool;
        try {
            pool = new HikariDataSource(config);
        } catch (RuntimeException e) {
            throw refusal(name, PostgresErrors.reason(e), e);
        }
        return new PostgresDatabase(
                        new PostgresPool(ConnectionSource.of(pool), url.pooler()),
                        dialect,
                        pool::setMaximumPoolSize,
                        pool::close)
                .checked(name);
    }

    private PostgresDatabase checked(String name) {
        String encoding;
        try {
            encoding =
                    read(Access.FREE, Sql.of("SHOW server_encoding"), Row::text).getFirst();
            databaseName = read(Access.FREE, Sql.of("SELECT current_database()"), Row::text)
                    .getFirst();
        } catch (RuntimeException e) {
            close();
            throw refusal(name, PostgresErrors.reason(e), e);
        }
        if (!encoding.equals("UTF8") && !encoding.equals("SQL_ASCII")) {
            close();
            throw refusal(name, "its encoding is " + encoding + "; create the database with ENCODING 'UTF8'", null);
        }
        return this;
    }

    private static SluiceException refusal(String name, String reason, @Nullable Exception cause) {
        return new SluiceException(SluiceException.Code.UNAVAILABLE, "Cannot open " + name + ": " + reason, cause);
    }

    private static String local(String setting, String value) {
        return "set_config('" + setting + "', '" + value + "', true)";
    }

    @Override
    public Dialect dialect() {
        return dialect;
    }

    @Override
    public <T> List<T> read(Access access, Sql query, Function<Row, T> reader) {
        awaitTurnToRead();
        try (PostgresConnection connection = pool.borrow(true)) {
            List<T> found = new ArrayList<>();
            connection.add(settingsFor(access));
            connection.add(query, row -> found.add(reader.apply(row)));
            connection.send();
            return found;
        } catch (SQLException e) {
            throw PostgresErrors.translate(e);
        } finally {
            readers.release();
        }
    }

    static Sql settingsFor(Access access) {
        return Sql.of(
                switch (access) {
                    case KEYED -> KEYED;
                    case PAGED -> PAGED;
                    case FREE -> FREE;
                });
    }

    static Sql settingsForWriting() {
        return Sql.of(WRITING);
    }

    private void awaitTurnToRead() {
        try {
            if (!readers.tryAcquire(LONGEST_WAIT_TO_READ_SECONDS, TimeUnit.SECONDS)) {
                throw new StoreException(
                        StoreException.Kind.UNAVAILABLE, "PostgreSQL is away, or has more to read than it can", null);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StoreException(
                    StoreException.Kind.UNAVAILABLE, "The thread was interrupted while it waited to read", e);
        }
    }

    @Override
    public PostgresSession begin() {
        PostgresSession session = beginReadCommitted();
        session.execute(settingsForWriting());
        return session;
    }

    @Override
    public Session beginMigration() {
        Session session = beginReadCommitted();
        try {
            List<String> found = new ArrayList<>();
            session.execute(Sql.of(
                    "SELECT pg_advisory_xact_lock(?)", (long) dialect.schema().hashCode()));
            // Other nodes' work queues up behind a change that waits for a table, so it gives way and is tried again.
            session.execute(Sql.of("SELECT " + local("lock_timeout", "500ms") + ", " + DECLARE_FORMAT));
            session.query(
                    Sql.of("SELECT nspname FROM pg_catalog.pg_namespace WHERE nspname = ?", dialect.schema()),
                    row -> found.add(row.text()));
            session.flush();
            // IF NOT EXISTS would ask for the right to create one even where it exists.
            if (found.isEmpty()) {
                session.execute(Sql.of("CREATE SCHEMA " + dialect.quotedSchema()));
            }
            return session;
        } catch (RuntimeException e) {
            session.close();
            throw e;
        }
    }

    private PostgresSession beginReadCommitted() {
        try {
            PostgresSession session = new PostgresSession(pool.borrow(false), dialect);
            session.execute(Sql.of("SET TRANSACTION ISOLATION LEVEL READ COMMITTED"));
            return session;
        } catch (SQLException e) {
            throw PostgresErrors.translate(e);
        }
    }

    @Override
    public ConditionalCommit conditionalCommit(Statements sql) {
        ConditionalCommit lone = new PostgresLoneCommit(this, dialect, sql);
        ConditionalCommit group = new PostgresGroupCommit(this, sql);
        return (expected, changes) -> (changes.createdInstances().size()
                                        + changes.updatedInstances().size()
                                == 1
                        ? lone
                        : group)
                .commitIf(expected, changes);
    }

    @Override
    public JoinedTransaction join(AutoCloseable transaction, Statements sql) {
        return PostgresJoined.to(transaction, databaseName, dialect, sql);
    }

    @Override
    public HandlersPart beginForHandler(StepTransaction.Terms terms, Statements sql) {
        if (terms.type() != Connection.class) {
            throw PostgresJoined.notAConnection(terms.type());
        }
        allowConnections.accept(CONNECTIONS + terms.mostOpen());
        return PostgresHandlersPart.begin(pool, dialect, sql, terms.idleMillis());
    }

    @Override
    public int writers() {
        return WRITERS;
    }

    @Override
    public boolean isExclusive() {
        return false;
    }

    @Override
    public long currentTimeMillis() {
        return read(
                        Access.KEYED,
                        Sql.of("SELECT floor(extract(epoch FROM clock_timestamp()) * 1000)::bigint"),
                        Row::number)
                .getFirst();
    }

    @Override
    public void hintDueWork() {
        hints.send();
    }

    @Override
    public void onDueWorkHint(Runnable listener) {
        hints.listen(listener);
    }

    @Override
    public void close() {
        hints.close();
        hints.awaitEnd(Duration.ofSeconds(1));
        closePool.run();
    }
}
