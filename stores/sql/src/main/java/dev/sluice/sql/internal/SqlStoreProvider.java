package dev.sluice.sql.internal;

import dev.sluice.internal.store.EngineRepository;
import dev.sluice.internal.store.StoreProvider;
import dev.sluice.internal.store.StoreSource;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import javax.sql.DataSource;

/** Knows {@code sqlite:} and {@code postgresql://}, with or without {@code jdbc:} before them. */
public final class SqlStoreProvider implements StoreProvider {
    public static final String DEFAULT_SCHEMA = "sluice";

    private record SqliteSource(Path file) implements StoreSource {
        @Override
        public EngineRepository open() {
            return new SqlRepository(SqliteDatabase.open(file));
        }

        @Override
        public boolean isMissing() {
            return Files.notExists(file);
        }

        @Override
        public String toString() {
            return "the SQLite store " + file;
        }
    }

    public static StoreSource postgres(DataSource dataSource, String schema) {
        PostgresDialect dialect = new PostgresDialect(schema);
        return () -> new SqlRepository(PostgresDatabase.borrowing(dataSource, dialect));
    }

    @Override
    public Optional<StoreSource> sourceFor(String url) {
        String plain = url.replaceFirst("^jdbc:", "");
        if (plain.startsWith("sqlite:")) {
            return Optional.of(new SqliteSource(SqliteFile.pathOf(plain.substring("sqlite:".length()))));
        }
        if (plain.startsWith("postgresql:") || plain.startsWith("postgres:")) {
            PostgresUrl parsed = PostgresUrl.parse(plain);
            PostgresDialect dialect = new PostgresDialect(parsed.schema());
            return Optional.of(StoreSource.named(
                    "the PostgreSQL store " + parsed.address() + ", schema " + parsed.schema(),
                    () -> new SqlRepository(PostgresDatabase.connect(parsed, dialect))));
        }
        return Optional.empty();
    }
}
