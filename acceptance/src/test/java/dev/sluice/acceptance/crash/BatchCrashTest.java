package dev.sluice.acceptance.crash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.TestDatabase;
import dev.sluice.acceptance.TestStore;
import dev.sluice.internal.store.EngineRepository;
import dev.sluice.internal.store.StoreUrls;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.query.InstanceFilter;
import java.io.IOException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Order;

/**
 * A batch skips one step of each instance, whichever that is, so one that it took twice would stand a step too far. Its node,
 * which has 256 MB, is killed on the way. {@code -Dinstances} sets their number.
 */
@Order(Integer.MAX_VALUE)
class BatchCrashTest {
    private static final int INSTANCES = Integer.getInteger("instances", 2_000);
    private static final int FILLED_AT_ONCE = 10_000;
    private static final int STEPS = 8;

    @OnEveryStore(except = TestStore.MEMORY)
    void aBatchThatIsKilledHalfwayChangesEachInstanceOnce(TestStore store) throws IOException {
        try (TestDatabase database = store.create();
                Cluster cluster = new Cluster("batch-" + store, database.url(), 1)) {
            cluster.load(ladder());
            for (int left = INSTANCES; left > 0; left -= FILLED_AT_ONCE) {
                cluster.demand("batch fill " + Math.min(left, FILLED_AT_ONCE));
            }
            // The batch may be quicker than the kill. The next one then has a go.
            long doneAtKill = INSTANCES;
            for (int step = 1; doneAtKill == INSTANCES && step < STEPS; step++) {
                String id = cluster.demand("batch skip");
                awaitDone(cluster, id, INSTANCES / 4);
                NodeProcess node = cluster.anyNode();
                node.kill();
                doneAtKill = countAt(database, "s" + step);
                cluster.replace(node);
                awaitDone(cluster, id, INSTANCES);
                Patience.await(
                        "the batch to end",
                        () -> cluster.demand("batch state " + id).equals("DONE"));

                assertThat(cluster.count("batch done " + id)).isEqualTo(INSTANCES);
                assertThat(cluster.count("batch at s" + step)).isEqualTo(INSTANCES);
            }
            assertThat(doneAtKill).as("instances changed at the kill").isBetween(1L, INSTANCES - 1L);
            System.out.println(store + ": killed with " + doneAtKill + " of " + INSTANCES + " changed");
        }
    }

    /** It is patient for as long as the batch gets on. */
    private static void awaitDone(Cluster cluster, String id, long count) {
        for (long done = 0; done < count; done = cluster.count("batch done " + id)) {
            long before = done;
            Patience.await("the batch to get on", () -> cluster.count("batch done " + id) > before);
        }
    }

    private static long countAt(TestDatabase database, String step) {
        try (EngineRepository repository = StoreUrls.resolve(database.url()).open()) {
            InstanceFilter filter = new InstanceFilter();
            filter.step = step;
            return repository.countInstances(InstanceTable.LIVE, filter);
        }
    }

    private static String ladder() {
        return IntStream.range(0, STEPS)
                .mapToObj(step -> "  s%d: {type: timer, after: 30d, next: s%d}\n".formatted(step, step + 1))
                .collect(Collectors.joining(
                        "", "key: " + BatchRequests.FLOW + "\nstart: s0\nsteps:\n", "  s" + STEPS + ": {type: end}\n"));
    }
}
