package dev.sluice.acceptance.crash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.acceptance.crash.OrderRequests.Job;
import dev.sluice.internal.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** Workers that call the provider over a bad line: a call or its answer may be slow, lost, or later than the lease. */
final class OrderWorkers implements AutoCloseable {
    private static final String TOPICS = "reserve,release,charge,refund,ship,recall";
    private static final int LEASE_MILLIS = (int) OrderRequests.LEASE.toMillis();

    final LongAdder lateAnswers = new LongAdder();

    private final Cluster cluster;
    private final MockProvider provider;
    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    private final Queue<Throwable> faults = new ConcurrentLinkedQueue<>();
    private final List<CompletableFuture<Void>> fetchers = new ArrayList<>();
    private volatile boolean working = true;

    OrderWorkers(Cluster cluster, MockProvider provider) {
        this.cluster = cluster;
        this.provider = provider;
        IntStream.range(0, 2).forEach(fetcher -> fetchers.add(spawn(this::fetch)));
    }

    /** Returns once the latest of their calls has come to the provider. */
    void finish() {
        working = false;
        fetchers.forEach(CompletableFuture::join);
        threads.close();
        assertThat(faults).isEmpty();
    }

    @Override
    public void close() {
        working = false;
        threads.shutdown();
    }

    private CompletableFuture<Void> spawn(Runnable work) {
        return CompletableFuture.runAsync(work, threads).exceptionally(fault -> {
            faults.add(fault);
            return null;
        });
    }

    private void fetch() {
        while (working) {
            for (Job job : Json.read(cluster.demand("order fetch " + TOPICS), Job[].class)) {
                var unused = spawn(() -> work(job));
            }
        }
    }

    private void work(Job job) {
        // One in fifty of the orders meets a provider that has no answers for one kind of call, so its attempts are
        // spent.
        boolean isUndo = job.input().containsKey("key");
        boolean getsNoAnswers = !isUndo && Math.floorMod((job.order() + job.topic()).hashCode(), 150) == 0;
        String outcome = "fail";
        if (getsThrough()) {
            String answer = isUndo ? takeBack(job) : call(job);
            outcome = getsThrough() && !getsNoAnswers ? answer : "fail";
        }
        NodeProcess.Answer answer = cluster.ask("order " + outcome + " " + job.id() + " " + job.token());
        assertThat(answer.code()).isIn("ok", "LEASE_LOST", "NOT_FOUND");
        lateAnswers.add(answer.isOk() ? 0 : 1);
    }

    private String call(Job job) {
        String what = job.topic() + " "
                + job.input().getOrDefault("parcel", job.input().get("amount"));
        return switch (provider.call(job.key(), job.order(), what, roll() < 2)) {
            case DONE -> "complete";
            case REFUSED -> "refuse";
            case VOIDED -> "fail";
        };
    }

    private String takeBack(Job job) {
        provider.voidKey((String) job.input().get("key"), job.order());
        return "complete";
    }

    /** One way of the line. */
    private static boolean getsThrough() {
        int roll = roll();
        if (roll < 2) {
            LockSupport.parkNanos(OrderRequests.LEASE.toNanos());
            Patience.rest(LEASE_MILLIS);
        } else {
            Patience.rest(roll < 10 ? LEASE_MILLIS / 3 : 10);
        }
        return roll < 96;
    }

    private static int roll() {
        return ThreadLocalRandom.current().nextInt(100);
    }
}
