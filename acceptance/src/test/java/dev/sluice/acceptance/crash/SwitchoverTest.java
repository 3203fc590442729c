package dev.sluice.acceptance.crash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.acceptance.PostgresSchemas;
import dev.sluice.acceptance.PrivateServer;
import dev.sluice.acceptance.TestStore;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** A planned switchover under load. The old primary stays up, read-only, with all its connections. */
@Order(Integer.MAX_VALUE)
class SwitchoverTest {
    @Test
    void nodesFollowAPromotedStandbyAndLoseNothing() throws IOException {
        Assumptions.assumeTrue(TestStore.POSTGRESQL.isSelected());
        // Skips, or under CI fails, where the server's programs cannot be had.
        TestStore.POSTGRESQL.serverUrl();
        try (PrivateServer servers = new PrivateServer("postgresql")) {
            String primary = servers.url();
            String standby = servers.up("postgresql-standby");
            String both = primary.replaceFirst(
                    "(@[^/]+)", "$1,127.0.0.1:" + URI.create(standby).getPort());
            try (Cluster cluster = new Cluster("switchover", both, 2);
                    Traffic traffic = new Traffic(cluster)) {
                cluster.awaitWork();
                stopWrites(primary);
                Patience.await(
                        "the nodes to be unready",
                        () -> cluster.nodes().stream().noneMatch(NodeProcess::isReady));
                String written =
                        ask(primary, "SELECT pg_current_wal_flush_lsn()").getFirst();
                await(standby, "SELECT pg_last_wal_replay_lsn() >= '" + written + "'");

                long promoted = System.nanoTime();
                assertThat(ask(standby, "SELECT pg_promote()")).containsExactly("t");
                cluster.awaitWork();
                Duration recovery = Duration.ofNanos(System.nanoTime() - promoted);

                traffic.finish();
                cluster.audit(
                        standby,
                        "a switchover, with both nodes at work %d ms after the promotion"
                                .formatted(recovery.toMillis()));
            }
        }
    }

    /** Returns once the transactions that began before have ended. */
    private static void stopWrites(String primary) {
        ask(primary, "ALTER SYSTEM SET default_transaction_read_only = on");
        ask(primary, "SELECT pg_reload_conf()");
        await(primary, "SELECT current_setting('transaction_read_only')::boolean");
        String since = ask(primary, "SELECT now() + interval '1 second'").getFirst();
        await(
                primary,
                "SELECT min(xact_start) > '" + since + "' FROM pg_stat_activity WHERE backend_type = 'client backend'");
    }

    private static void await(String server, String condition) {
        Patience.await(condition, () -> ask(server, condition).equals(List.of("t")));
    }

    private static List<String> ask(String server, String sql) {
        return PostgresSchemas.runOn(server, sql);
    }
}
