package dev.sluice.acceptance.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.FlowFile;
import dev.sluice.Handler;
import dev.sluice.InFlight;
import dev.sluice.Sluice;
import dev.sluice.Throttle;
import dev.sluice.ThrottleLimit;
import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestDatabase;
import dev.sluice.acceptance.TestStore;
import dev.sluice.acceptance.WatchedStore;
import dev.sluice.internal.store.StoreSource;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Throttles in real time, and priority at full size. It prints its figures, and asserts only what no load can change. */
@EnabledIfSystemProperty(named = "throttle.load", matches = "true")
class ThrottleLoadTest {
    private static final String CALL = "type: task, handler: call, throttle: api";
    private static final int RATE = 100;
    private static final int SECONDS = Integer.getInteger("throttle.seconds", 15);
    private static final int BACKLOG = Integer.getInteger("throttle.backlog", 100_000);

    @OnEveryStore(except = {TestStore.MEMORY, TestStore.SQLITE})
    void threeNodesKeepToARate(TestStore store) {
        Queue<Long> began = new ConcurrentLinkedQueue<>();
        AtomicBoolean isDead = new AtomicBoolean();
        try (TestDatabase database = store.create();
                Sluice first = node(database.source(), task -> began.add(System.nanoTime()));
                Sluice second = node(database.source(), task -> began.add(System.nanoTime()));
                Sluice third =
                        node(WatchedStore.cutOffWhen(database, isDead::get), task -> began.add(System.nanoTime()))) {
            first.throttles().set("api", ThrottleLimit.ofConcurrent(0));
            first.flows().publish(FlowFile.of(ThrottleTest.flow("f", CALL)), InFlight.KEEP);
            startMany(second, (2 * SECONDS + 5) * RATE);

            third.throttles().set("api", ThrottleLimit.ofRate(RATE + "/s").andConcurrent(RATE));
            long from = System.nanoTime();
            long death = restUntil(from + TimeUnit.SECONDS.toNanos(SECONDS));
            isDead.set(true);
            long end = restUntil(death + TimeUnit.SECONDS.toNanos(SECONDS));

            List<Long> times = began.stream().sorted().toList();
            System.out.printf(
                    "%s: %.1f/s on three nodes, %.1f/s once one has died; at most %d in any second, %d in any five%n",
                    store,
                    rateOf(times, from, death),
                    rateOf(times, death, end),
                    mostWithin(times, 1),
                    mostWithin(times, 5));
            assertThat(mostWithin(times, 5)).isBetween(1, 5 * RATE);
        }
    }

    @OnEveryStore(except = {TestStore.MEMORY, TestStore.SQLITE})
    void theShareOfADeadNodeComesBack(TestStore store) {
        AtomicBoolean isDead = new AtomicBoolean();
        AtomicInteger running = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        Handler brief = task -> {
            most.accumulateAndGet(running.incrementAndGet(), Math::max);
            Thread.sleep(200);
            return running.decrementAndGet();
        };
        try (TestDatabase database = store.create();
                Sluice doomed =
                        node(WatchedStore.cutOffWhen(database, isDead::get), task -> new CompletableFuture<>().get())) {
            doomed.throttles().set("api", ThrottleLimit.ofConcurrent(5));
            doomed.flows().publish(FlowFile.of(ThrottleTest.flow("f", CALL)), InFlight.KEEP);
            startMany(doomed, 100);
            Rig.await("five attempts", () -> doomed.throttles().get("api").running() == 5);
            try (Sluice first = node(database.source(), brief);
                    Sluice second = node(database.source(), brief)) {
                long death = restUntil(System.nanoTime() + TimeUnit.SECONDS.toNanos(6));
                assertThat(most).hasValue(0);
                isDead.set(true);
                Rig.await("the share", () -> most.get() > 0);
                System.out.printf(
                        "%s: the share came back after %.1f s, with leases of 5 s%n",
                        store, (System.nanoTime() - death) / 1e9);
                Rig.await(
                        "the rest",
                        () -> first.flows().metrics("f").completed() == 100
                                && second.throttles().get("api").running() == 0);
                assertThat(most.get()).isBetween(1, 5);
            }
        }
    }

    @OnEveryStore(except = TestStore.MEMORY)
    void anUrgentInstanceOvertakesTheBacklog(TestStore store) {
        AtomicInteger begun = new AtomicInteger();
        CompletableFuture<Integer> urgentsPlace = new CompletableFuture<>();
        Handler call = task -> {
            int place = begun.incrementAndGet();
            return task.variable("vip", Boolean.class) != null && urgentsPlace.complete(place);
        };
        try (TestDatabase database = store.create();
                Sluice sluice = node(database.source(), call)) {
            sluice.throttles().set("api", ThrottleLimit.ofConcurrent(0));
            sluice.flows()
                    .publish(
                            FlowFile.of(ThrottleTest.flow("f", CALL) + "\npriority: = if vip = true then 10 else 0"),
                            InFlight.KEEP);
            startMany(sluice, BACKLOG);
            long asked = System.nanoTime();
            Throttle shown = sluice.throttles().get("api");
            long listing = System.nanoTime() - asked;
            assertThat(shown.waiting()).isEqualTo(BACKLOG);

            sluice.throttles().set("api", ThrottleLimit.ofConcurrent(5));
            Rig.await("the backlog to move", () -> begun.get() > 200);
            asked = System.nanoTime();
            sluice.instances().start("f", Map.of("vip", true));
            int before = begun.get();
            int overtakenBy = urgentsPlace.join() - before - 1;
            System.out.printf(
                    "%s: behind %d, it began after %d ms and %d others; counting them took %d ms%n",
                    store,
                    BACKLOG - before,
                    (System.nanoTime() - asked) / 1_000_000,
                    Math.max(0, overtakenBy),
                    listing / 1_000_000);
            assertThat(overtakenBy).isLessThan(BACKLOG / 1_000);
        }
    }

    private static Sluice node(StoreSource store, Handler call) {
        return Sluice.builder()
                .store(store)
                .handler("call", call)
                .lease(Duration.ofSeconds(5))
                .shutdownTimeout(Duration.ofSeconds(1))
                .start();
    }

    private static void startMany(Sluice sluice, int count) {
        AtomicInteger left = new AtomicInteger(count);
        Rig.race(Collections.<Runnable>nCopies(200, () -> {
            while (left.getAndDecrement() > 0) {
                sluice.instances().start("f", Map.of());
            }
        }));
    }

    private static long restUntil(long nanos) {
        Rig.await("the time", () -> System.nanoTime() - nanos >= 0);
        return nanos;
    }

    /** Starts come a period's worth at a time, so it goes by whole periods. */
    private static double rateOf(List<Long> times, long from, long until) {
        List<Long> within =
                times.stream().filter(time -> time >= from && time < until).toList();
        int count = (within.size() - 1) / RATE * RATE;
        return count * 1e9 / (within.get(count) - within.getFirst());
    }

    private static int mostWithin(List<Long> times, int seconds) {
        int most = 0;
        for (int first = 0, last = 0; last < times.size(); last++) {
            while (times.get(last) - times.get(first) >= TimeUnit.SECONDS.toNanos(seconds)) {
                first++;
            }
            most = Math.max(most, last - first + 1);
        }
        return most;
    }
}
