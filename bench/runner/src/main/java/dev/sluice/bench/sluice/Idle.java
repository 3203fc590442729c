package dev.sluice.bench.sluice;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import dev.sluice.bench.harness.Jdbc;
import dev.sluice.bench.harness.Trial;
import dev.sluice.bench.harness.Workload;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.bson.Document;
import org.jspecify.annotations.Nullable;

/** What a node costs with nothing due. The database does the counting; SQLite has no such count. */
final class Idle {
    /** PostgreSQL's counts lag by up to ten seconds, so a measurement must be well longer. */
    private static final int LENGTH_IN_MEASUREMENTS = 6;

    private Idle() {}

    static void run(Trial trial, Embedded node) throws Exception {
        node.start("timer");
        node.start("wait");
        Thread.sleep(Duration.ofSeconds(trial.settings.warmUp));
        switch (trial.store) {
            case SQLITE -> measure(trial, null, "");
            case POSTGRESQL -> {
                // Asked from another database, so that asking is not counted.
                try (Jdbc server = new Jdbc(System.getenv("SLUICE_TEST_POSTGRESQL_URL"), 1)) {
                    String name = URI.create(trial.url).getPath().substring(1);
                    measure(
                            trial,
                            () -> Long.parseLong(server.text(
                                    "SELECT xact_commit + xact_rollback FROM pg_stat_database WHERE datname = ?",
                                    name)),
                            "transactions/s");
                }
            }
            case MONGODB -> {
                try (MongoClient client = MongoClients.create(trial.url)) {
                    measure(trial, () -> operationsOf(client), "operations/s");
                }
            }
        }
    }

    private static void measure(Trial trial, @Nullable Callable<Long> requests, String unit) throws Exception {
        int seconds = LENGTH_IN_MEASUREMENTS * trial.settings.seconds;
        long requestsBefore = requests == null ? 0 : requests.call();
        Duration cpuBefore = cpu();
        Thread.sleep(Duration.ofSeconds(seconds));
        trial.record(
                Workload.IDLE,
                "processor",
                0,
                "% of a core",
                cpu().minus(cpuBefore).toMillis() / 10.0 / seconds);
        if (requests != null) {
            trial.record(Workload.IDLE, "database", 0, unit, (requests.call() - requestsBefore) / (double) seconds);
        }
    }

    /** Of the whole server, the drivers' heartbeats included. */
    private static long operationsOf(MongoClient client) {
        Document counts = client.getDatabase("admin")
                .runCommand(new Document("serverStatus", 1))
                .get("opcounters", Document.class);
        return Stream.of("insert", "query", "update", "delete", "getmore", "command")
                .mapToLong(kind -> counts.get(kind, Number.class).longValue())
                .sum();
    }

    private static Duration cpu() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }
}
