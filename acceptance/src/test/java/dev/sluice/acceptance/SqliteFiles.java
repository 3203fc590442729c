package dev.sluice.acceptance;

import dev.sluice.internal.store.StoreUrls;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** SQLite databases, each in a temporary folder. */
final class SqliteFiles {
    private SqliteFiles() {}

    static TestDatabase create() {
        try {
            Path folder = Files.createTempDirectory("sluice-test");
            String url = "sqlite:" + folder.resolve("sluice.db");
            return new TestDatabase(TestStore.SQLITE, url, StoreUrls.resolve(url), () -> delete(folder));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void delete(Path folder) {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
