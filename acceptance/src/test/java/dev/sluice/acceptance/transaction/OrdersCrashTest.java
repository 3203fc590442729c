package dev.sluice.acceptance.transaction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.FlowFile;
import dev.sluice.Incident;
import dev.sluice.Instance;
import dev.sluice.Sluice;
import dev.sluice.acceptance.Jvm;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import dev.sluice.internal.api.Internals;
import dev.sluice.internal.store.row.Shelf;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Two shops place orders and roll some back, and are killed in turn. docs/promises.md runs it at full size. */
class OrdersCrashTest extends ShopTest {
    private static final int ORDERS = Integer.getInteger("orders", 40);
    private static final int KILLS = Integer.getInteger("kills", 1);

    private final AtomicInteger commits = new AtomicInteger();
    private final AtomicInteger rollbacks = new AtomicInteger();
    private final Deque<Process> shops = new ArrayDeque<>();

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    private Path scratch;

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MONGODB"})
    void ordersMatchInstancesAndRowsMatchSteps(TestStore store) throws IOException {
        open(store);
        try (Sluice watcher = Sluice.builder()
                .store(shop.store())
                .flows(List.of(FlowFile.of(ShopMain.FLOW)))
                .build()) {
            shops.add(launch());
            for (int kill = 1; kill <= KILLS; kill++) {
                shops.add(launch());
                int due = (int) ((kill - ThreadLocalRandom.current().nextDouble(0.5)) * ORDERS / KILLS);
                Rig.await("orders", () -> commits.get() >= due);
                kill(shops.removeFirst());
            }
            Rig.await("all orders", () -> commits.get() >= ORDERS);
            kill(shops.removeFirst());
            shops.add(launch(0));
            int placed = shop.rows(Shop.ORDERS).size();
            Rig.await("all to end", () -> {
                LockSupport.parkNanos(100_000_000);
                // A step that was under way at several kills is set aside, as it may have been their cause.
                watcher.incidents()
                        .query()
                        .state(Incident.State.OPEN)
                        .list()
                        .forEach(incident -> watcher.incidents().retry(incident.id()));
                return watcher.instances()
                                        .query()
                                        .state(Instance.State.COMPLETED)
                                        .count()
                                >= placed
                        && watcher.instances()
                                        .query()
                                        .state(Instance.State.ACTIVE)
                                        .count()
                                == 0
                        && Internals.of(watcher)
                                .node()
                                .store
                                .scanDocuments(Shelf.REQUESTS, "of/", null, 1)
                                .isEmpty();
            });
            audit(watcher, store);
        } finally {
            shops.forEach(OrdersCrashTest::kill);
        }
    }

    private void audit(Sluice watcher, TestStore store) {
        List<String> orders = shop.rows(Shop.ORDERS).stream().sorted().toList();
        List<String> instances = watcher.instances().query().list().stream()
                .map(Instance::id)
                .sorted()
                .toList();
        Map<String, List<String>> history = instances.stream()
                .flatMap(id -> watcher.instances().history(id).stream()
                        .map(event -> Map.entry(event.type(), id + " " + event.step())))
                .collect(Collectors.groupingBy(
                        Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
        List<String> steps = history.get("step.finished").stream()
                .filter(step -> step.endsWith(" reserve") || step.endsWith(" charge"))
                .sorted()
                .toList();

        assertThat(instances).hasSizeGreaterThanOrEqualTo(ORDERS).isEqualTo(orders);
        assertThat(shop.rows(Shop.CHARGES).stream().sorted().toList())
                .hasSize(2 * orders.size())
                .isEqualTo(steps);
        assertThat(history.get("event.received")).hasSameSizeAs(orders);
        assertThat(watcher.failedRequests().list(10, null).items()).isEmpty();
        System.out.printf(
                "%s: %d orders, %d rolled back, %d kills, %d rows of handlers, %d failed attempts%n",
                store,
                orders.size(),
                rollbacks.get(),
                KILLS + 1,
                steps.size(),
                history.getOrDefault("attempt.failed", List.of()).size());
    }

    private Process launch() throws IOException {
        return launch(ORDERS);
    }

    private Process launch(int orders) throws IOException {
        Process process = Jvm.THIS_RELEASE
                .running(scratch, ShopMain.class, rig.database.url(), shopName, Integer.toString(orders))
                .redirectError(ProcessBuilder.Redirect.appendTo(
                        scratch.resolve("shops.log").toFile()))
                .start();
        Thread.ofPlatform()
                .daemon()
                .start(() -> process.inputReader()
                        .lines()
                        .forEach(line -> (line.equals("committed") ? commits : rollbacks).incrementAndGet()));
        return process;
    }

    private static void kill(Process process) {
        process.toHandle().destroyForcibly();
        process.onExit().join();
    }
}
