package dev.sluice.acceptance.crash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.acceptance.CuttableProxy;
import dev.sluice.acceptance.MongoDatabases;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.PrivateServer;
import dev.sluice.acceptance.TestDatabase;
import dev.sluice.acceptance.TestStore;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Order;

/** Real processes under load, while they are killed, cut off or lose their database. scripts/soak sets {@code kills}. */
@Order(Integer.MAX_VALUE)
class CrashTest {
    static final int KILLS = Integer.getInteger("kills", 3);

    @OnEveryStore(except = TestStore.MEMORY)
    void killedNodesLoseNothing(TestStore store) throws IOException {
        try (TestDatabase database = store.create();
                Cluster cluster = new Cluster("kills-" + store, database.url(), database.allowsSeveralNodes() ? 2 : 1);
                Traffic traffic = new Traffic(cluster)) {
            for (int kill = 1; kill <= KILLS; kill++) {
                cluster.awaitWork();
                Patience.rest(500);
                NodeProcess victim = cluster.anyNode();
                victim.kill();
                if (kill % 10 == 0) {
                    killOneAsItStarts(cluster);
                }
                cluster.replace(victim);
            }
            traffic.finish();
            cluster.audit(database.url(), store + ", " + KILLS + " kills");
        }
    }

    @OnEveryStore(except = {TestStore.MEMORY, TestStore.SQLITE})
    void cutConnectionsLoseNothing(TestStore store) throws IOException {
        int rounds = Math.max(1, KILLS / 10);
        // PostgreSQL's driver stops sending the word once it has prepared the statement.
        String options = store == TestStore.POSTGRESQL ? "&prepareThreshold=0" : "";
        String commit = store == TestStore.POSTGRESQL ? "COMMIT\0" : "commitTransaction";
        try (TestDatabase database = store.create();
                CuttableProxy proxy = new CuttableProxy(database);
                Cluster cluster = new Cluster("cuts-" + store, proxy.url() + options, 2);
                Traffic traffic = new Traffic(cluster)) {
            for (int round = 0; round < rounds; round++) {
                for (boolean isDelivered : List.of(false, true)) {
                    cluster.awaitWork();
                    proxy.cutOnceAt(commit, isDelivered);
                    Patience.await("a commit to cut", proxy::hasSprung);
                }
                // With all connections gone, the node cannot look up what became of its commit.
                proxy.cutOnceAt(commit, true);
                Patience.await("a commit to cut", proxy::hasSprung);
                proxy.cut();
                Patience.rest(3_000);
                proxy.mend();
            }
            cluster.awaitWork();
            traffic.finish();
            cluster.audit(database.url(), "%s, %d commits cut and %d outages".formatted(store, 3 * rounds, rounds));
        }
    }

    @OnEveryStore(except = {TestStore.MEMORY, TestStore.SQLITE})
    void nodesAreUnavailableWhileTheirDatabaseIsDownAndRecoverAlone(TestStore store) throws IOException {
        // Skips, or under CI fails, where the server's programs cannot be had.
        store.serverUrl();
        int restarts = Math.max(1, KILLS / 30);
        boolean isSharded = store == TestStore.MONGODB && MongoDatabases.areSharded();
        String name = isSharded ? "mongos" : store.name().toLowerCase(Locale.ROOT);
        try (PrivateServer server = isSharded ? PrivateServer.withShardedStore() : new PrivateServer(name);
                Cluster cluster = new Cluster("restarts-" + store, server.url(), 2);
                Traffic traffic = new Traffic(cluster)) {
            for (int restart = 0; restart < restarts; restart++) {
                cluster.awaitWork();
                Patience.rest(1_000);
                server.services("kill", name);

                String key = "during-outage-" + restart;
                assertThat(cluster.anyNode().ask("start chain " + key).code()).isEqualTo("UNAVAILABLE");
                Patience.await(
                        "the nodes to be unready",
                        () -> cluster.nodes().stream().noneMatch(NodeProcess::isReady));

                server.services("restart", name);
                cluster.awaitReady();
                cluster.start(CrashFlow.CHAIN, key);
            }
            cluster.awaitWork();
            traffic.finish();
            cluster.audit(server.url(), store + ", " + restarts + " kills of the database");
        }
    }

    private static void killOneAsItStarts(Cluster cluster) throws IOException {
        NodeProcess starting = cluster.launch();
        Patience.rest(1_500);
        starting.kill();
    }
}
