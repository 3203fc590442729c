package dev.sluice.sql.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Bounds the write-ahead log, which SQLite lets grow for as long as readers overlap. Only the writer calls it. */
final class SqliteWal {
    private static final Logger LOG = LoggerFactory.getLogger(SqliteWal.class);

    private final Path file;
    private final long limitBytes;
    private long nextTrimBytes;

    SqliteWal(Path database, long limitBytes) {
        this.file = Path.of(database + "-wal");
        this.limitBytes = limitBytes;
        this.nextTrimBytes = limitBytes;
    }

    void trimIfLarge(SqliteConnection writer) {
        try {
            long size = Files.size(file);
            if (size <= limitBytes) {
                nextTrimBytes = limitBytes;
            } else if (size > nextTrimBytes) {
                // A reader that outlasts the wait must not make every later commit wait too.
                nextTrimBytes = size + limitBytes;
                if (writer.queryNumber("PRAGMA wal_checkpoint(TRUNCATE)") != 0) {
                    LOG.warn(
                            "{} has grown to {} bytes because a read is still open; it shrinks when that ends",
                            file,
                            size);
                }
            }
        } catch (IOException | SQLException e) {
            LOG.warn("Could not trim {}; a later commit tries again", file, e);
        }
    }
}
