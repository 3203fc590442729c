package dev.sluice.sql.internal;

import dev.sluice.SluiceException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Copies a store as of one moment, with its log, while a node may be writing to it. */
public final class SqliteCopy {

    private static final String SCHEME = "sqlite:";

    private SqliteCopy() {}

    public static Path fileOf(String url) {
        if (!url.startsWith(SCHEME)) {
            throw refusal("Only a sqlite: store is copied here; use the database's own tools for the others", null);
        }
        return SqliteFile.pathOf(url.substring(SCHEME.length()));
    }

    /** The copy gets its name once it is whole and on disk. Only its owner can read it. */
    public static void copy(Path from, Path to) {
        if (!Files.isRegularFile(from)) {
            throw refusal("There is no file " + from, null);
        }
        // SQLite would play a log that was left behind into the copy.
        for (Path taken : List.of(to, Path.of(to + "-wal"))) {
            if (Files.exists(taken)) {
                throw refusal(taken + " exists, and is never overwritten: move it away, or name another file", null);
            }
        }
        try (SqliteConnection source = new SqliteConnection(from.toAbsolutePath())) {
            if (source.queryNumber("PRAGMA application_id") != SqliteFile.APPLICATION_ID) {
                throw refusal(from + " is not a store of Sluice", null);
            }
            writeCopy(source, to.toAbsolutePath());
        } catch (IOException | SQLException e) {
            throw refusal("Cannot copy " + from + " to " + to + ": " + e.getMessage(), e);
        }
    }

    private static void writeCopy(SqliteConnection source, Path to) throws IOException, SQLException {
        Path folder = Files.createDirectories(Objects.requireNonNull(to.getParent()));
        Path partial = Files.createTempFile(folder, to.getFileName() + ".", ".partial");
        try {
            source.run(Sql.of("VACUUM INTO ?", partial.toUri().toString()), row -> {});
            try (FileChannel written = FileChannel.open(partial, StandardOpenOption.WRITE)) {
                written.force(true);
            }
            Files.move(partial, to);
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    private static SluiceException refusal(String message, @Nullable Exception cause) {
        return new SluiceException(SluiceException.Code.BAD_REQUEST, message, cause);
    }
}
