package dev.sluice.acceptance.crash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.acceptance.Jvm;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.TestDatabase;
import dev.sluice.acceptance.TestStore;
import dev.sluice.acceptance.crash.NodeProcess.Answer;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Order;

/** Nodes of the last release and of this one, in processes of their own, on one store under load. */
@Order(Integer.MAX_VALUE)
class RollingUpgradeTest {
    private static final String REFUSAL = "This store was upgraded and needs Sluice";
    private static final Answer YES = new Answer("ok", "true");
    private static final Answer NO = new Answer("ok", "false");

    @OnEveryStore(except = {TestStore.MEMORY, TestStore.SQLITE})
    void nothingIsLostAndANodeThatWasForgottenIsShutOut(TestStore store) throws IOException {
        try (TestDatabase database = store.createUnused();
                Cluster cluster = new Cluster("upgrade-" + store, database.url(), 1, Jvm.LAST_RELEASE);
                Traffic traffic = new Traffic(cluster)) {
            cluster.awaitWork();
            NodeProcess first = cluster.anyNode();
            NodeProcess upgraded = cluster.add(Jvm.THIS_RELEASE);
            int version = cluster.ledger.published.get(CrashFlow.ORDER);
            // The store has been migrated by now, and the last release still starts on it.
            NodeProcess forgotten = cluster.add(Jvm.LAST_RELEASE);
            try {
                first.kill();
                cluster.forget(first);
                Patience.await("a rollout", () -> cluster.ledger.published.get(CrashFlow.ORDER) > version);
                cluster.awaitWork();
                assertThat(upgraded.ask("upgraded")).isEqualTo(NO);
                assertThat(upgraded.ask("earlier-node-seen")).isEqualTo(YES);

                // It is unavailable while it has to wait out a transaction that the killed node has left open.
                Patience.await(
                        "the upgrade", () -> upgraded.ask("finish-upgrade").equals(YES));

                checkThatItIsShutOut(cluster, forgotten);
                // It runs on, so the traffic ends only if it cannot keep the leases that it had.
                cluster.forget(forgotten);
                checkThatNoneStarts(cluster);
                traffic.finish();
                cluster.audit(database.url(), store + ", a rolling upgrade");
            } finally {
                forgotten.kill();
            }
        }
    }

    private static void checkThatItIsShutOut(Cluster cluster, NodeProcess running) {
        for (String change : List.of("start chain late", "send start-chain late", "publish chain 2 MIGRATE")) {
            assertThat(running.ask(change).code()).as(change).isEqualTo("UNAVAILABLE");
        }
        Patience.await("a claim to be refused", () -> cluster.hasLogged("The dispatch loop cannot use the store"));
        assertThat(cluster.hasLogged(REFUSAL)).isTrue();
    }

    private static void checkThatNoneStarts(Cluster cluster) throws IOException {
        NodeProcess late = cluster.launch(Jvm.LAST_RELEASE);
        try {
            assertThat(late.ask("ready")).isEqualTo(Answer.GONE);
            assertThat(cluster.hasLogged("SluiceException: " + REFUSAL)).isTrue();
        } finally {
            late.kill();
        }
    }
}
