package dev.sluice.acceptance.store;

import dev.sluice.FlowFile;
import dev.sluice.InFlight;
import dev.sluice.NewInstance;
import dev.sluice.Sluice;
import dev.sluice.acceptance.Rig;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A node that runs the benchmark's chain: ten tasks in a row, each with a commit of its own. */
final class Chains implements AutoCloseable {
    static final String FLOW_KEY = "chain";
    static final int STEPS = 10;

    private static final int CLIENTS = 32;
    private static final int MOST_UNFINISHED = 200;

    private final Semaphore room = new Semaphore(MOST_UNFINISHED);
    private final Sluice sluice;

    Chains(String url) {
        sluice = Sluice.builder()
                .store(url)
                .handler("step", task -> null)
                .handler("last", task -> {
                    room.release();
                    return null;
                })
                .start();
        String steps = IntStream.rangeClosed(1, STEPS)
                .mapToObj(n -> "  s%d: {type: task, handler: %s, next: %s}\n"
                        .formatted(n, n == STEPS ? "last" : "step", n == STEPS ? "done" : "s" + (n + 1)))
                .collect(Collectors.joining());
        sluice.flows()
                .publish(
                        FlowFile.of("key: " + FLOW_KEY + "\nstart: s1\nsteps:\n" + steps + "  done: {type: end}\n"),
                        InFlight.KEEP);
    }

    /** Returns once they have all completed. */
    void run(int instances) {
        long before = sluice.flows().metrics(FLOW_KEY).completed();
        AtomicInteger left = new AtomicInteger(instances);
        Stream.generate(() -> CompletableFuture.runAsync(
                        () -> {
                            while (left.getAndDecrement() > 0) {
                                room.acquireUninterruptibly();
                                sluice.instances().start(NewInstance.of(FLOW_KEY));
                            }
                        },
                        client -> Thread.ofVirtual().start(client)))
                .limit(CLIENTS)
                .toList()
                .forEach(CompletableFuture::join);
        Rig.await("the last steps", () -> room.availablePermits() >= MOST_UNFINISHED);
        Rig.await(
                "the chains to complete", () -> sluice.flows().metrics(FLOW_KEY).completed() == before + instances);
    }

    @Override
    public void close() {
        sluice.close();
    }
}
