package dev.sluice.acceptance.crash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.TestDatabase;
import dev.sluice.acceptance.TestStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Order;

/** The example's order process moves money while it is cancelled, timed out and killed. scripts/soak sets {@code orders}. */
@Order(Integer.MAX_VALUE)
class OrderCrashTest {
    private static final int ORDERS = Integer.getInteger("orders", 50);
    private static final int KILLS = Math.max(1, ORDERS / 500);
    private static final int AT_ONCE = 100;

    /** Another, such as one with no refund, shows that the check can fail. */
    private static final Path FLOW = Path.of(System.getProperty("orders.flow", "../examples/flows/order.yaml"));

    @OnEveryStore(except = TestStore.MEMORY)
    void eachOrderEndsPaidAndShippedOrWithNothingChargedOrReserved(TestStore store) throws IOException {
        MockProvider provider = new MockProvider();
        try (TestDatabase database = store.create();
                Cluster cluster =
                        new Cluster("orders-" + store, database.url(), database.allowsSeveralNodes() ? 2 : 1);
                OrderWorkers workers = new OrderWorkers(cluster, provider)) {
            cluster.load(Files.readString(FLOW));
            cluster.awaitReady();
            long began = System.nanoTime();
            Shop shop = new Shop(cluster);
            CompletableFuture<Void> trade = CompletableFuture.runAsync(
                    () -> {
                        Cluster.forEach(ORDERS, AT_ONCE, shop::serve);
                        shop.awaitSlowOrders();
                    },
                    Thread::startVirtualThread);
            CompletableFuture<Void> staff = CompletableFuture.runAsync(
                    () -> {
                        while (!trade.isDone()) {
                            shop.judge();
                        }
                    },
                    Thread::startVirtualThread);
            for (int kill = 0; kill < KILLS; kill++) {
                int after = (10 * kill + 1) * ORDERS / (10 * KILLS);
                while (shop.ended.size() < after && !trade.isDone()) {
                    Patience.rest(50);
                }
                NodeProcess victim = cluster.anyNode();
                victim.kill();
                cluster.replace(victim);
            }
            staff.join();
            trade.join();
            workers.finish();

            Map<String, Long> ends = shop.ended.stream()
                    .collect(Collectors.groupingBy(Shop.Order::end, TreeMap::new, Collectors.counting()));
            System.out.printf(
                    "%s, %d orders and %d kills in %d s: %s after %s; %s taken back, %s voided before their call, %s calls after their void,"
                            + " %s calls repeated, %s late answers, %s requests in doubt%n",
                    store,
                    ORDERS,
                    KILLS,
                    (System.nanoTime() - began) / 1_000_000_000,
                    ends,
                    shop.disturbances,
                    provider.takenBack,
                    provider.voidedBeforeTheCall,
                    provider.callsAfterTheirVoid,
                    provider.repeats,
                    workers.lateAnswers,
                    cluster.ledger.inDoubt);
            assertThat(mismatches(shop, provider)).isEmpty();
            assertThat(shop.ended).hasSize(ORDERS);
            assertThat(ends).containsKey("COMPLETED");
            assertThat(provider.takenBack.sum()).isPositive();
            assertThat(cluster.count("live order")).isZero();
        }
    }

    private static List<String> mismatches(Shop shop, MockProvider provider) {
        Map<String, List<String>> standing = provider.standing();
        List<String> found = new ArrayList<>();
        for (Shop.Order order : shop.ended) {
            List<String> actual = standing.getOrDefault(order.id(), List.of());
            boolean isRight = switch (order.end()) {
                case "COMPLETED" -> actual.equals(order.due());
                case "FAILED", "CANCELLED" -> actual.isEmpty();
                default -> false;
            };
            if (!isRight) {
                found.add(order.id() + " is " + order.end() + " with " + actual);
            }
        }
        System.out.println("Orders that are wrong: " + found.size());
        return found;
    }
}
