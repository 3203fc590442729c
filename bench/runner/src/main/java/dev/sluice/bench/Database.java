package dev.sluice.bench;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import dev.sluice.bench.harness.EngineKind;
import dev.sluice.bench.harness.Jdbc;
import dev.sluice.bench.harness.StoreKind;
import dev.sluice.bench.harness.Timing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.bson.Document;

/** A new, empty database for one JVM, which closing removes. */
record Database(String url, String description, Timing.Action drop) implements AutoCloseable {
    static Database create(StoreKind store, EngineKind engine) throws Exception {
        String name = "sluice_bench_"
                + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt());
        return switch (store) {
            case SQLITE -> sqlite(name);
            case POSTGRESQL -> postgresql(serverOf(store), name, engine);
            case MONGODB -> mongodb(serverOf(store), name);
        };
    }

    /** Not among temporary files, which may be held in memory. */
    private static Database sqlite(String name) throws Exception {
        Path folder = Files.createDirectories(Bench.OUTPUT.resolve(name)).toAbsolutePath();
        try (Jdbc memory = new Jdbc("sqlite::memory:", 1)) {
            return new Database(
                    "sqlite:" + folder.resolve("bench.db"), "SQLite " + memory.text("SELECT sqlite_version()"), () -> {
                        try (Stream<Path> files = Files.walk(folder)) {
                            for (Path file :
                                    files.sorted(Comparator.reverseOrder()).toList()) {
                                Files.delete(file);
                            }
                        }
                    });
        }
    }

    private static Database postgresql(String server, String name, EngineKind engine) throws SQLException {
        try (Jdbc admin = new Jdbc(server, 1)) {
            admin.execute("CREATE DATABASE " + name);
            if (engine != EngineKind.SLUICE) {
                // Queue tables start empty, and a plan that is cached then would scan them for ever.
                admin.execute("ALTER DATABASE " + name + " SET enable_seqscan = off");
                admin.execute("ALTER DATABASE " + name + " SET jit = off");
            }
        }
        String url = withDatabase(server, name);
        try (Jdbc created = new Jdbc(url, 1)) {
            String settings = created.text("""
                    SELECT string_agg(name || '=' || current_setting(name), ', ' ORDER BY name) FROM pg_settings
                    WHERE name IN ('fsync', 'synchronous_commit', 'shared_buffers', 'max_wal_size', 'jit', 'enable_seqscan')""");
            return new Database(url, "PostgreSQL " + created.text("SHOW server_version") + ", " + settings, () -> {
                try (Jdbc admin = new Jdbc(server, 1)) {
                    admin.execute("DROP DATABASE " + name + " WITH (FORCE)");
                }
            });
        }
    }

    private static Database mongodb(String server, String name) {
        MongoClient client = MongoClients.create(server);
        String version = client.getDatabase("admin")
                .runCommand(new Document("buildInfo", 1))
                .getString("version");
        return new Database(withDatabase(server, name), "MongoDB " + version, () -> {
            try (client) {
                client.getDatabase(name).drop();
            }
        });
    }

    private static String withDatabase(String server, String name) {
        return server.replaceFirst("(://[^/?]*)[^?]*", "$1/" + name);
    }

    private static String serverOf(StoreKind store) {
        String variable = "SLUICE_TEST_" + store.name() + "_URL";
        return Objects.requireNonNull(System.getenv(variable), variable + " is not set; ./dev bench sets it");
    }

    @Override
    public void close() throws IOException {
        try {
            drop.run();
        } catch (Exception e) {
            throw new IOException("Could not remove a benchmark's database on " + description, e);
        }
    }
}
