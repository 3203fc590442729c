package dev.sluice.sql.internal;

import dev.sluice.SluiceException;
import dev.sluice.internal.store.commit.HandlersPart;
import dev.sluice.internal.store.row.StoreException;
import dev.sluice.internal.store.shared.JoinedTransaction;
import dev.sluice.internal.store.shared.StepTransaction;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.sqlite.SQLiteErrorCode;

/** SQLite in WAL mode with full sync: one writer, and readers beside it. */
final class SqliteDatabase implements Database {
    private static final long WAL_LIMIT_BYTES = 64 << 20;
    private static final List<String> READER = List.of("PRAGMA query_only = ON", "PRAGMA cache_size = -8192");

    private final SqliteFile file;
    private final Dialect dialect = new SqliteDialect();
    private final SqlitePool writer;
    private final SqlitePool readers;
    /** Apart from the readers, so that no search keeps the engine waiting. */
    private final SqlitePool searchers;

    private final SqliteWal wal;
    private final AtomicBoolean closed = new AtomicBoolean();

    private SqliteDatabase(SqliteFile file, long walLimitBytes) {
        this.file = file;
        wal = new SqliteWal(file.path(), walLimitBytes);
        writer = new SqlitePool(
                file.path(),
                1,
                List.of(
                        "PRAGMA journal_mode = WAL",
                        "PRAGMA synchronous = FULL",
                        // On macOS a plain sync leaves the data in the drive's cache.
                        "PRAGMA fullfsync = ON",
                        "PRAGMA cache_size = -65536",
                        "PRAGMA temp_store = MEMORY",
                        "PRAGMA wal_autocheckpoint = 4000",
                        "PRAGMA journal_size_limit = " + walLimitBytes));
        readers = new SqlitePool(file.path(), Math.clamp(Runtime.getRuntime().availableProcessors(), 4, 16), READER);
        searchers = new SqlitePool(file.path(), 4, READER);
    }

    static SqliteDatabase open(Path path) {
        return open(path, WAL_LIMIT_BYTES);
    }

    static SqliteDatabase open(Path path, long walLimitBytes) {
        SqliteDatabase database = new SqliteDatabase(SqliteFile.claim(path), walLimitBytes);
        try {
            database.writer.giveBack(database.writer.borrow());
            return database;
        } catch (SQLException e) {
            database.close();
            throw SqliteFile.refusal(path, String.valueOf(e.getMessage()), e);
        }
    }

    static RuntimeException translate(SQLException e) {
        String message = "The SQLite store failed: " + e.getMessage();
        return switch (SQLiteErrorCode.getErrorCode(e.getErrorCode())) {
            case SQLITE_CONSTRAINT -> new StoreException(StoreException.Kind.CONTENTION, message, e);
            case SQLITE_TOOBIG, SQLITE_MISMATCH, SQLITE_ERROR -> new IllegalArgumentException(message, e);
            default -> new StoreException(StoreException.Kind.UNAVAILABLE, message, e);
        };
    }

    @Override
    public Dialect dialect() {
        return dialect;
    }

    @Override
    public <T> List<T> read(Access access, Sql query, Function<Row, T> reader) {
        if (access == Access.KEYED) {
            return read(readers, query, reader);
        }
        if (!Thread.currentThread().isVirtual()) {
            return read(searchers, query, reader);
        }
        // Native code holds on to its carrier, so a long search would stall other virtual threads.
        SqliteConnection connection = borrow(searchers);
        try {
            return CompletableFuture.supplyAsync(
                            () -> readAndGiveBack(searchers, connection, query, reader),
                            task -> Thread.ofPlatform()
                                    .daemon()
                                    .name("sluice-sqlite-search")
                                    .start(task))
                    .join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    private static <T> List<T> read(SqlitePool pool, Sql query, Function<Row, T> reader) {
        return readAndGiveBack(pool, borrow(pool), query, reader);
    }

    private static <T> List<T> readAndGiveBack(
            SqlitePool pool, SqliteConnection connection, Sql query, Function<Row, T> reader) {
        try {
            List<T> found = new ArrayList<>();
            connection.run(query, row -> found.add(reader.apply(row)));
            return found;
        } catch (SQLException e) {
            throw translate(e);
        } finally {
            pool.giveBack(connection);
        }
    }

    private static SqliteConnection borrow(SqlitePool pool) {
        try {
            return pool.borrow();
        } catch (SQLException e) {
            throw translate(e);
        }
    }

    @Override
    public Session begin() {
        return beginWith("BEGIN IMMEDIATE");
    }

    @Override
    public Session beginMigration() {
        return beginWith("BEGIN IMMEDIATE", "PRAGMA application_id = " + SqliteFile.APPLICATION_ID);
    }

    private Session beginWith(String... statements) {
        Session session = new SqliteSession(writer, borrow(writer), wal);
        try {
            for (String statement : statements) {
                session.execute(Sql.of(statement));
            }
            return session;
        } catch (RuntimeException e) {
            session.close();
            throw e;
        }
    }

    @Override
    public JoinedTransaction join(AutoCloseable transaction, Statements sql) {
        throw notShared();
    }

    @Override
    public HandlersPart beginForHandler(StepTransaction.Terms terms, Statements sql) {
        throw notShared();
    }

    private static SluiceException notShared() {
        return JoinedTransaction.refusal("SQLite has one write lock for the whole file, so an open transaction would"
                + " hold up every instance, and a Stop. Use PostgreSQL or MongoDB");
    }

    @Override
    public int writers() {
        return 1;
    }

    @Override
    public boolean isExclusive() {
        return true;
    }

    @Override
    public long currentTimeMillis() {
        return System.currentTimeMillis();
    }

    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            searchers.close();
            readers.close();
            writer.close();
            file.close();
        }
    }
}
