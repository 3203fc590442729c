package dev.sluice.acceptance.crash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.InFlight;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.TestDatabase;
import dev.sluice.acceptance.TestStore;
import dev.sluice.internal.store.EngineRepository;
import dev.sluice.internal.store.StoreUrls;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.query.InstanceFilter;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.task.TaskRow;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Order;

/** Charge, wait, ship: the only node is killed while it migrates the instances that wait. */
@Order(Integer.MAX_VALUE)
class MigrationCrashTest {
    private static final int INSTANCES = 1_000;
    private static final int MOST_TRIES = 10;
    private static final CrashFlow FLOW = CrashFlow.SLEEPER;

    @OnEveryStore(except = TestStore.MEMORY)
    void aMigrationThatIsKilledHalfwayFinishesAndChargesNobodyAgain(TestStore store) throws IOException {
        try (TestDatabase database = store.create();
                Cluster cluster = new Cluster("migration-" + store, database.url(), 1)) {
            cluster.publishNext(FLOW, InFlight.KEEP);
            forEachKey(key -> cluster.start(FLOW, key));
            Patience.await("all to wait", () -> cluster.count("waiting sleeper") == INSTANCES);
            long repeatedBefore = cluster.ledger.repeatedCalls();

            // The rollout may be quicker than the kill. The next version then has a go.
            long migrated = INSTANCES;
            for (int version = 2; migrated == INSTANCES && version < MOST_TRIES; version++) {
                migrated = killDuringMigration(cluster, database, version);
            }

            assertThat(migrated).as("instances migrated at the kill").isBetween(1L, INSTANCES - 1L);
            assertThat(cluster.ledger.repeatedCalls()).as("charges repeated").isEqualTo(repeatedBefore);
            forEachKey(key -> cluster.send("wake", key));
            cluster.drain();
            cluster.audit(database.url(), store + ", killed with " + migrated + " migrated");
        }
    }

    /** Gives the number of instances that had been migrated. */
    private static long killDuringMigration(Cluster cluster, TestDatabase database, int version) throws IOException {
        NodeProcess node = cluster.anyNode();
        cluster.publishNext(FLOW, InFlight.MIGRATE);
        Patience.await("the rollout to begin", () -> cluster.count("on-version sleeper " + version) >= INSTANCES / 4);
        node.kill();

        long migrated;
        try (EngineRepository repository = StoreUrls.resolve(database.url()).open()) {
            migrated = checkEachIsOnOneVersion(repository).stream()
                    .filter(row -> row.head().version() == version)
                    .count();
        }

        cluster.replace(node);
        cluster.awaitRollout(FLOW);
        assertThat(cluster.count("on-version sleeper " + version)).isEqualTo(INSTANCES);
        assertThat(cluster.count("mistimed sleeper " + version)).isZero();
        return migrated;
    }

    /** The dead node's last commit may yet land, so it reads until nothing has changed in between. */
    private static List<InstanceRow> checkEachIsOnOneVersion(EngineRepository repository) {
        Supplier<List<InstanceRow>> read =
                () -> repository.searchInstances(InstanceTable.LIVE, new InstanceFilter(), null, INSTANCES);
        List<InstanceRow> instances;
        List<TaskRow> tasks;
        do {
            instances = read.get();
            tasks = repository.findTasksOfInstances(
                    instances.stream().map(InstanceRow::id).toList());
        } while (!instances.equals(read.get()));

        Map<String, Long> dueByInstance = tasks.stream()
                .filter(task -> task.kind() == TaskKind.ALARM)
                .collect(Collectors.toMap(
                        TaskRow::instanceId, task -> task.state().dueAt()));
        assertThat(instances)
                .hasSize(INSTANCES)
                .allSatisfy(instance -> assertThat(
                                Duration.ofMillis(dueByInstance.get(instance.id()) - instance.startedAt())
                                        .toHours())
                        .as("the hours that %s waits", instance.id())
                        .isEqualTo(instance.head().version()));
        return instances;
    }

    private static void forEachKey(Consumer<String> action) {
        Cluster.forEach(INSTANCES, 32, number -> action.accept("order-" + number));
    }
}
