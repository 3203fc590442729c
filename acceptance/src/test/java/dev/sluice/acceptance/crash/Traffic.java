package dev.sluice.acceptance.crash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.InFlight;
import dev.sluice.acceptance.crash.NodeProcess.Answer;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Clients, workers and a publisher that keep a cluster busy. */
final class Traffic implements AutoCloseable {
    private static final int CLIENTS = 8;
    private static final int WORKERS = 4;
    private static final int MOST_ASLEEP = 100;
    private static final List<CrashFlow> STARTED =
            List.of(CrashFlow.CHAIN, CrashFlow.FORK, CrashFlow.ORDER, CrashFlow.FAMILY, CrashFlow.SLEEPER);

    private final Cluster cluster;
    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    private final List<CompletableFuture<Void>> sources = new ArrayList<>();
    private final List<CompletableFuture<Void>> workers = new ArrayList<>();
    private final Queue<String> asleep = new ConcurrentLinkedQueue<>();
    private final AtomicInteger keys = new AtomicInteger();
    private volatile boolean starting = true;
    private volatile boolean working = true;

    Traffic(Cluster cluster) {
        this.cluster = cluster;
        cluster.awaitReady();
        Stream.of(CrashFlow.values()).forEach(flow -> cluster.publishNext(flow, InFlight.KEEP));
        sources.add(repeat(() -> starting, this::publish));
        IntStream.range(0, CLIENTS).forEach(i -> sources.add(repeat(() -> starting, this::startOne)));
        IntStream.range(0, WORKERS).forEach(i -> workers.add(repeat(() -> working, this::work)));
    }

    /** Starts no more, sees that the rollouts missed nobody, and lets every instance end. */
    void finish() {
        starting = false;
        sources.forEach(CompletableFuture::join);
        cluster.awaitRollout(CrashFlow.ORDER);
        cluster.awaitRollout(CrashFlow.SLEEPER);
        Patience.await(
                "the sleepers",
                () -> cluster.count("live sleeper") == asleep.size()
                        && cluster.count("waiting sleeper") == asleep.size());
        assertThat(cluster.count("mistimed sleeper " + cluster.ledger.published.get(CrashFlow.SLEEPER)))
                .as("timers that the rollouts missed")
                .isZero();
        asleep.forEach(key -> cluster.send("wake", key));
        cluster.drain();
        working = false;
        workers.forEach(CompletableFuture::join);
    }

    @Override
    public void close() {
        starting = false;
        working = false;
        threads.shutdown();
    }

    private CompletableFuture<Void> repeat(BooleanSupplier goOn, Runnable action) {
        return CompletableFuture.runAsync(
                () -> {
                    do {
                        action.run();
                    } while (goOn.getAsBoolean());
                },
                threads);
    }

    /** An order's payment races its wait. */
    private void startOne() {
        int number = keys.incrementAndGet();
        CrashFlow flow = STARTED.get(number % STARTED.size());
        String key = flow.key() + "-" + number;
        cluster.start(flow, key);
        Patience.rest(200 * Patience.SLOWDOWN);
        if (flow == CrashFlow.ORDER) {
            cluster.send("paid", key);
        } else if (flow == CrashFlow.SLEEPER) {
            asleep.add(key);
            if (asleep.size() > MOST_ASLEEP) {
                cluster.send("wake", asleep.remove());
            }
        }
    }

    private void publish() {
        Patience.rest(2_000 * Patience.SLOWDOWN);
        for (CrashFlow flow : List.of(CrashFlow.ORDER, CrashFlow.SLEEPER)) {
            cluster.publishNext(flow, cluster.ledger.published.get(flow) % 2 == 0 ? InFlight.RETIME : InFlight.MIGRATE);
        }
    }

    private void work() {
        for (String task : cluster.demand("fetch").split(" ", -1)) {
            if (!task.isEmpty()) {
                String[] fields = task.split(",", -1);
                complete(fields[0], fields[1], fields[2]);
            }
        }
    }

    private void complete(String taskId, String token, String instanceId) {
        Answer answer = cluster.ask("complete " + taskId + " " + token);
        assertThat(answer.code()).isIn("ok", "LEASE_LOST", "NOT_FOUND");
        if (answer.isOk()) {
            cluster.ledger
                    .shipped
                    .computeIfAbsent(instanceId, id -> ConcurrentHashMap.newKeySet())
                    .add(token);
            cluster.ledger.acknowledged.increment();
        }
    }
}
