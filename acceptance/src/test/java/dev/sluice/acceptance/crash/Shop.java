package dev.sluice.acceptance.crash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.json.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Places orders, and has customers, operators and deadlines break into them at random moments. */
final class Shop {
    /** {@code due} is what the ledger must hold if it is completed. */
    record Order(String id, List<String> due, String end) {}

    final Queue<Order> ended = new ConcurrentLinkedQueue<>();
    final Map<String, Long> disturbances = new ConcurrentSkipListMap<>();

    private static final String LIVE = "LIVE";
    private static final Duration LAST_PATIENCE = Duration.ofMinutes(25);

    private final Cluster cluster;

    /** About how long an undisturbed order takes just now, which is the span that a disturbance falls in. */
    private final AtomicInteger usualMillis = new AtomicInteger(500);

    Shop(Cluster cluster) {
        this.cluster = cluster;
    }

    /** Returns once the order has ended, or has been slow for so long that others should have its place. */
    void serve(int number) {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        String id = "order-" + number;
        List<String> parcels = List.of("a", "b", "c").subList(0, random.nextInt(1, 4));
        int total = random.nextInt(10, 1_250);
        long began = System.nanoTime();
        cluster.demand("order place " + id + " " + Json.write(Map.of("total", total, "parcels", parcels)));

        List<String> chosen = new ArrayList<>(Stream.of("send order.cancelled", "order cancel", "order hasten")
                .filter(request -> random.nextInt(100) < 20)
                .toList());
        Collections.shuffle(chosen);
        for (String request : chosen) {
            Patience.rest(usualMillis.get() / chosen.size());
            assertThat(cluster.ask(request + " " + id).code()).isIn("ok", "NOT_FOUND");
            disturbances.merge(request, 1L, Long::sum);
        }

        String end = endOf(id, Patience.LIMIT);
        if (chosen.isEmpty()) {
            int took = (int) ((System.nanoTime() - began) / 1_000_000);
            usualMillis.updateAndGet(usual -> Math.max(50, usual + Integer.signum(took - usual) * usual / 20));
        }
        Stream<String> ofParcels = parcels.stream().flatMap(parcel -> Stream.of("reserve " + parcel, "ship " + parcel));
        ended.add(new Order(
                id,
                Stream.concat(Stream.of("charge " + total), ofParcels).sorted().toList(),
                end));
    }

    /** Gives the slow ones longer than any pause between attempts, so that one that is still live then is stranded. */
    void awaitSlowOrders() {
        for (Order slow :
                ended.stream().filter(order -> order.end().equals(LIVE)).toList()) {
            ended.remove(slow);
            ended.add(new Order(slow.id(), slow.due(), endOf(slow.id(), LAST_PATIENCE)));
        }
    }

    /** Approves most of the orders that wait for it, rejects some, and leaves some to their deadline. */
    void judge() {
        for (String approval : cluster.demand("order approvals approve").split(" ", -1)) {
            if (!approval.isEmpty()) {
                String[] taskAndOrder = approval.split(",", -1);
                int roll = ThreadLocalRandom.current().nextInt(10);
                String request =
                        roll == 0 ? "hasten " + taskAndOrder[1] : "judge " + taskAndOrder[0] + " " + (roll > 1);
                assertThat(cluster.ask("order " + request).code()).isIn("ok", "NOT_FOUND");
            }
        }
        Patience.rest(200);
    }

    private String endOf(String id, Duration patience) {
        long deadline = System.nanoTime() + patience.toNanos();
        String end;
        do {
            end = cluster.demand("await " + id);
        } while (end.equals(LIVE) && System.nanoTime() - deadline < 0);
        if (end.equals(LIVE) || end.equals("INCIDENT")) {
            System.out.println(id + " has not ended within " + patience + ": " + cluster.demand("order waits " + id));
        }
        return end;
    }
}
