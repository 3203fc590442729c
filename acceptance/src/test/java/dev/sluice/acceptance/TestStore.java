package dev.sluice.acceptance;

import dev.sluice.internal.store.memory.MemoryStore;
import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Assumptions;

/** The stores that tests run on. See {@link OnEveryStore}. */
public enum TestStore {
    MEMORY,
    SQLITE,
    POSTGRESQL,
    /** PostgreSQL behind a pooler in transaction mode. */
    PGBOUNCER,
    MONGODB;

    private static final Set<TestStore> REPORTED_MISSING = ConcurrentHashMap.newKeySet();

    /** A fresh, empty database. Skips the test if the store's server is not named, or under CI fails it. */
    public TestDatabase create() {
        return switch (this) {
            case MEMORY -> new TestDatabase(this, "memory:", new MemoryStore(), () -> {});
            case SQLITE -> SqliteFiles.create();
            case POSTGRESQL -> PostgresSchemas.SHARED.lend();
            case PGBOUNCER -> PostgresSchemas.POOLED.lend();
            case MONGODB -> MongoDatabases.SHARED.lend();
        };
    }

    /** A database that has never had a schema, for a test that looks at or damages it. Slow on a server. */
    public TestDatabase createUnused() {
        return switch (this) {
            case MEMORY, SQLITE -> create();
            case POSTGRESQL -> PostgresSchemas.SHARED.createUnused();
            case PGBOUNCER -> PostgresSchemas.POOLED.createUnused();
            case MONGODB -> MongoDatabases.SHARED.createUnused();
        };
    }

    /** Whether {@code -Dstores=memory,sqlite} includes this one. All are included by default. */
    public boolean isSelected() {
        String names = System.getProperty("stores", "");
        return names.isBlank()
                || Arrays.stream(names.split(",", -1))
                        .map(name -> valueOf(name.strip().toUpperCase(Locale.ROOT)))
                        .toList()
                        .contains(this);
    }

    /** The URL of the server on which this store's databases are made. */
    public String serverUrl() {
        String variable = "SLUICE_TEST_" + name() + "_URL";
        String url = System.getenv(variable);
        if (url != null && !url.isBlank()) {
            return url;
        }
        String problem = variable + " is not set; `./dev services up` starts a server and prints it";
        if (!System.getenv().getOrDefault("CI", "").isEmpty()) {
            throw new AssertionError(problem);
        }
        if (REPORTED_MISSING.add(this)) {
            System.err.println("*** SKIPPING EVERY TEST ON " + name() + ": " + problem + " ***");
        }
        return Assumptions.abort(problem);
    }
}
