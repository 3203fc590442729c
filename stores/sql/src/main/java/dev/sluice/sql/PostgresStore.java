package dev.sluice.sql;

import dev.sluice.Store;
import dev.sluice.sql.internal.SqlStoreProvider;
import java.util.Objects;
import javax.sql.DataSource;

/**
 * PostgreSQL through a {@code DataSource} that the application owns and closes. Sluice leaves the settings of its
 * connections as it found them. Each node keeps two: one to hear from other nodes, and one so that it
 * can answer threads that hold all the rest. Allow at least four.
 */
public final class PostgresStore {
    private PostgresStore() {}

    /** Keeps its tables in the schema {@code sluice}, which is created if it is missing. */
    public static Store of(DataSource dataSource) {
        return of(dataSource, SqlStoreProvider.DEFAULT_SCHEMA);
    }

    /** Keeps its tables in {@code schema}: up to 63 ASCII letters, digits, hyphens and underscores. */
    public static Store of(DataSource dataSource, String schema) {
        return SqlStoreProvider.postgres(Objects.requireNonNull(dataSource, "dataSource"), schema);
    }
}
