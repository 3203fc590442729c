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
import dev.sluice.internal.store.row.Position;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;

/** The only node is killed while a broadcast goes round. Each instance loops back to its wait, so a repeat would show. */
@Order(Integer.MAX_VALUE)
class BroadcastCrashTest {
    private static final int LISTENERS = Integer.getInteger("listeners", 1_500);
    private static final int MOST_TRIES = 10;
    private static final String FLOW = """
            key: listener
            start: hear
            steps:
              hear: { type: receive, event: recall, next: note }
              note: { type: set, set: { heard: = if heard = null then 1 else heard + 1 }, next: hear }
            """;

    @OnEveryStore(except = TestStore.MEMORY)
    void aBroadcastThatIsKilledHalfwayReachesEachWaitOnce(TestStore store) throws IOException {
        try (TestDatabase database = store.create();
                Cluster cluster = new Cluster("broadcast-" + store, database.url(), 1)) {
            cluster.load(FLOW);
            cluster.publishNext(CrashFlow.CHAIN, InFlight.KEEP);
            Cluster.forEach(LISTENERS, 128, number -> cluster.demand("start listener early-" + number));

            // The sweep may be quicker than the kill. Another broadcast then has a go.
            int broadcasts = 0;
            long reached = LISTENERS;
            while (reached == LISTENERS && broadcasts < MOST_TRIES) {
                reached = killDuringBroadcast(cluster, database, broadcasts++);
            }
            assertThat(reached).as("waits reached at the kill").isBetween(1L, LISTENERS - 1L);

            cluster.close();
            try (EngineRepository repository = StoreUrls.resolve(database.url()).open()) {
                assertThat(byTimesHeard(repository)).containsOnly(Map.entry(broadcasts, (long) LISTENERS));
            }
        }
    }

    /** Gives how many waits it had reached. */
    private static long killDuringBroadcast(Cluster cluster, TestDatabase database, int earlier) throws IOException {
        LongSupplier progress = () -> cluster.count("passed listener hear") - (long) earlier * LISTENERS;
        NodeProcess node = cluster.anyNode();
        long began = System.nanoTime();
        cluster.demand("broadcast recall number-" + earlier);
        awaitProgress(progress, LISTENERS / 4);
        node.kill();
        long reached;
        try (EngineRepository repository = StoreUrls.resolve(database.url()).open()) {
            reached = byTimesHeard(repository).getOrDefault(earlier + 1, 0L);
        }
        cluster.replace(node);
        assertThat(cluster.demand("broadcast recall number-" + earlier))
                .as("a repeat is known")
                .isEqualTo("true");
        List<Long> bystanders = new ArrayList<>();
        awaitProgress(
                () -> {
                    bystanders.add(millisForAChain(cluster, "beside-" + earlier + "-" + bystanders.size()));
                    return progress.getAsLong();
                },
                LISTENERS);
        Collections.sort(bystanders);
        Patience.await(
                "the sweep to end", () -> cluster.demand("swept listener").equals("true"));
        System.out.printf(
                "A broadcast to %d, killed at %d, took %d ms with the restart. Beside it, %d chains took %d ms at the median and %d at most%n",
                LISTENERS,
                reached,
                (System.nanoTime() - began) / 1_000_000,
                bystanders.size(),
                bystanders.get(bystanders.size() / 2),
                bystanders.getLast());
        return reached;
    }

    private static long millisForAChain(Cluster cluster, String id) {
        long began = System.nanoTime();
        cluster.demand("start chain " + id);
        Patience.await("a chain to end", () -> cluster.demand("await " + id).equals("COMPLETED"));
        return (System.nanoTime() - began) / 1_000_000;
    }

    /** However long it takes, as long as it does not stall. */
    private static void awaitProgress(LongSupplier progress, long goal) {
        for (long reached = 0; reached < goal; reached = progress.getAsLong()) {
            long before = reached;
            Patience.rest(LISTENERS / 100);
            Patience.await("the sweep to go on from " + before, () -> progress.getAsLong() > before);
        }
    }

    private static Map<Integer, Long> byTimesHeard(EngineRepository repository) {
        InstanceFilter listeners = new InstanceFilter();
        listeners.flow = "listener";
        Function<Position, List<InstanceRow>> page =
                after -> repository.searchInstances(InstanceTable.LIVE, listeners, after, 1_000);
        return Stream.iterate(
                        page.apply(null),
                        rows -> !rows.isEmpty(),
                        rows -> page.apply(rows.getLast().position()))
                .flatMap(List::stream)
                .collect(Collectors.groupingBy(
                        row -> Integer.valueOf(row.variables().getOrDefault("heard", "0")), Collectors.counting()));
    }
}
