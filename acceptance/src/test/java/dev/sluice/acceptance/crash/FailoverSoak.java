package dev.sluice.acceptance.crash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.PrivateServer;
import dev.sluice.acceptance.TestStore;
import java.io.IOException;

/** Too slow for every build, so it is named for scripts/soak alone to find. */
class FailoverSoak {
    @OnEveryStore(except = {TestStore.MEMORY, TestStore.SQLITE, TestStore.POSTGRESQL})
    void losingTheReplicaSetsPrimaryLosesNothing(TestStore store) throws IOException {
        int losses = Math.max(1, CrashTest.KILLS / 30);
        try (PrivateServer set = new PrivateServer("mongodb-set");
                Cluster cluster = new Cluster("failover", set.url(), 2);
                Traffic traffic = new Traffic(cluster)) {
            for (int loss = 0; loss < losses; loss++) {
                cluster.awaitWork();
                String primary = set.services("primary");
                set.services("kill", primary);

                cluster.start(CrashFlow.CHAIN, "after-loss-" + loss);
                cluster.awaitWork();
                assertThat(set.services("primary")).isNotEqualTo(primary);
                set.services("restart", primary);
            }
            traffic.finish();
            cluster.audit(set.url(), store + ", " + losses + " kills of a replica set's primary");
        }
    }
}
