package dev.sluice.sql.internal;

import dev.sluice.SluiceException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteJDBCLoader;

/** A database file that is Sluice's, and this process's sole right to it. */
final class SqliteFile implements AutoCloseable {
    /** "Slce", in the file's header. */
    static final int APPLICATION_ID = 0x536c6365;

    private static final Logger LOG = LoggerFactory.getLogger(SqliteFile.class);
    private static final int SMALLEST_DATABASE_BYTES = 512;
    /** Past the holder's process id, which on Windows could otherwise not be read. */
    private static final long LOCKED_BYTE = 1 << 10;
    /** Closing any channel to a file drops the process's lock on it, so a second one must never be opened. */
    private static final Set<Path> OPEN_HERE = ConcurrentHashMap.newKeySet();

    private final Path path;
    private final FileChannel lock;

    private SqliteFile(Path path, FileChannel lock) {
        this.path = path;
        this.lock = lock;
    }

    /** The file that the rest of a {@code sqlite:} URL names. */
    static Path pathOf(String name) {
        if (name.isBlank() || name.equals(":memory:")) {
            throw new SluiceException(
                    SluiceException.Code.BAD_REQUEST,
                    "The store sqlite: needs a file, as in sqlite:data/sluice.db; for no file, use memory:");
        }
        try {
            // A shell does not expand ~ after a colon.
            return (name.startsWith("~/") ? Path.of(System.getProperty("user.home"), name.substring(2)) : Path.of(name))
                    .toAbsolutePath();
        } catch (InvalidPathException e) {
            throw new SluiceException(
                    SluiceException.Code.BAD_REQUEST, "The store sqlite: has no valid path: " + e.getReason(), e);
        }
    }

    /** Creates the file and its folders if they are missing. Leaves a file that is not Sluice's untouched. */
    static SqliteFile claim(Path given) {
        loadLibrary(given);
        try {
            if (Files.isDirectory(given)) {
                throw refusal(given, "it is a folder; name a file, such as " + given.resolve("sluice.db"), null);
            }
            Path folder = Objects.requireNonNull(given.getParent());
            if (!Files.isDirectory(folder)) {
                Files.createDirectories(folder);
            }
            if (!Files.isWritable(Files.exists(given) ? given : folder)) {
                throw new AccessDeniedException((Files.exists(given) ? given : folder).toString());
            }
            checkOwnership(given);
            return lock(given.toRealPath());
        } catch (AccessDeniedException e) {
            throw refusal(given, "this user may not write " + e.getFile(), e);
        } catch (FileAlreadyExistsException e) {
            throw refusal(given, e.getFile() + " is not a folder", e);
        } catch (IOException | SQLException e) {
            throw refusal(given, String.valueOf(e.getMessage()), e);
        }
    }

    static SluiceException refusal(Path file, String reason, @Nullable Exception cause) {
        return new SluiceException(
                SluiceException.Code.UNAVAILABLE, "Cannot open the SQLite store " + file + ": " + reason, cause);
    }

    Path path() {
        return path;
    }

    @Override
    public void close() {
        try {
            lock.close();
        } catch (IOException e) {
            LOG.warn("The lock on {} stays until this process ends", path, e);
        } finally {
            OPEN_HERE.remove(path);
        }
    }

    /** The driver would say only that it could not open a connection. */
    private static void loadLibrary(Path file) {
        try {
            SQLiteJDBCLoader.initialize();
        } catch (Exception e) {
            throw refusal(
                    file,
                    "SQLite's library could not be unpacked into "
                            + System.getProperty("org.sqlite.tmpdir", System.getProperty("java.io.tmpdir"))
                            + " and run from there. Name a folder that this user may write, and that is not mounted noexec, with the"
                            + " Java option -Dorg.sqlite.tmpdir=FOLDER",
                    e);
        }
    }

    private static void checkOwnership(Path file) throws IOException, SQLException {
        String notSqlite = "it is not a SQLite database; name another file";
        long size = Files.exists(file) ? Files.size(file) : 0;
        // SQLite would take the very shortest files for empty ones, and overwrite them.
        if (size > 0 && size < SMALLEST_DATABASE_BYTES) {
            throw refusal(file, notSqlite, null);
        }
        try (SqliteConnection connection = new SqliteConnection(file)) {
            connection.execute("BEGIN");
            long owner = connection.queryNumber("PRAGMA application_id");
            if (owner != APPLICATION_ID
                    && (owner != 0 || connection.queryNumber("SELECT count(*) FROM sqlite_schema") > 0)) {
                throw refusal(file, "it is another program's database; name another file", null);
            }
        } catch (SQLException e) {
            if (e.getErrorCode() == SQLiteErrorCode.SQLITE_NOTADB.code) {
                throw refusal(file, notSqlite, e);
            }
            throw e;
        }
    }

    private static SqliteFile lock(Path file) throws IOException {
        if (!OPEN_HERE.add(file)) {
            throw inUse(file, "another engine in this process");
        }
        try {
            return new SqliteFile(file, lockAgainstOtherProcesses(file));
        } catch (IOException | RuntimeException e) {
            OPEN_HERE.remove(file);
            throw e;
        }
    }

    private static FileChannel lockAgainstOtherProcesses(Path file) throws IOException {
        Path lockFile = Path.of(file + "-lock");
        FileChannel channel = FileChannel.open(lockFile, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        try {
            if (channel.tryLock(LOCKED_BYTE, 1, false) == null) {
                throw inUse(file, ("another process " + Files.readString(lockFile)).strip());
            }
            channel.truncate(0)
                    .write(ByteBuffer.wrap(
                            ("(pid " + ProcessHandle.current().pid() + ")").getBytes(StandardCharsets.UTF_8)));
            return channel;
        } catch (IOException | RuntimeException e) {
            channel.close();
            throw e;
        }
    }

    private static SluiceException inUse(Path file, String holder) {
        return refusal(
                file,
                "it is in use by " + holder + "; stop that one, or use PostgreSQL or MongoDB for several nodes",
                null);
    }
}
