package dev.sluice.bench.sluice;

import dev.sluice.FlowFile;
import dev.sluice.Flows;
import dev.sluice.InFlight;
import dev.sluice.NewInstance;
import dev.sluice.bench.harness.Load;
import dev.sluice.bench.harness.Throughput;
import dev.sluice.bench.harness.Timing;
import dev.sluice.bench.harness.Trial;
import dev.sluice.bench.harness.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** Changes a flow with ever more instances waiting in it, and sees what that does to another flow. */
final class LiveChange {
    private static final String FLOW = "abandoned-conversation";
    private static final Path EXAMPLE = Path.of("examples", "flows", FLOW + ".yaml");
    private static final int FILLERS = 256;

    /** A call takes about a millisecond, so its median needs more samples than a rate's. */
    private static final int CALLS = 21;

    /** With more instances than this, a pass over them is long enough to be taken once. */
    private static final int MOST_REPEATED = 100_000;

    private final Trial trial;
    private final Embedded node;
    private final Flows flows;
    private final Throughput chain;
    private final String example;
    private int hours = 24;
    private int waiting;

    LiveChange(Trial trial, Embedded node) throws IOException {
        this.trial = trial;
        this.node = node;
        this.flows = node.sluice.flows();
        this.chain = new Throughput(trial, node, Workload.CHAIN);
        this.example = Files.readString(EXAMPLE);
    }

    void run() throws Exception {
        flows.load(EXAMPLE);
        chain.warmUp();

        for (int size : trial.settings.waitingOn(trial.store)) {
            boolean first = waiting == 0;
            fillTo(size);
            if (first) {
                warmUp();
            }
            new Chains(trial, node).againstSpareStore(Workload.LIVE_CHANGE, size);
            stopAndStart();
            for (int repeat = 0; repeat < (size > MOST_REPEATED ? 1 : trial.settings.repeats); repeat++) {
                previewAndRetime();
            }
            publishCalls();
            chainDuringRollout();
        }
    }

    private void fillTo(int size) throws Exception {
        double millis = Timing.millisOf(() -> Load.forEach(
                FILLERS,
                waiting,
                size,
                number -> node.sluice
                        .instances()
                        .start(NewInstance.of(FLOW)
                                .businessKey(key(number))
                                .variables(Map.of("encounterId", key(number))))));
        trial.record(Workload.LIVE_CHANGE, "fill", size, "instances/s", (size - waiting) * 1e3 / millis);
        waiting = size;
        Trial.expect("waiting instances", size, node.unfinished(FLOW));
    }

    /** Cold code would slow the smallest size, and so flatter the others. */
    private void warmUp() throws Exception {
        for (BooleanSupplier inTime = Timing.forSeconds(trial.takeWarmUpSeconds()); inTime.getAsBoolean(); ) {
            for (int call = 0; call < CALLS; call++) {
                flows.stop(FLOW);
                flows.start(FLOW);
            }
            FlowFile next = nextVersion();
            flows.preview(next, InFlight.RETIME);
            flows.publish(next, InFlight.RETIME);
            node.awaitRollout(FLOW);
        }
    }

    private void stopAndStart() throws Exception {
        List<Double> stops = new ArrayList<>();
        List<Double> starts = new ArrayList<>();
        for (int call = 0; call < CALLS; call++) {
            stops.add(Timing.millisOf(() -> flows.stop(FLOW)));
            starts.add(Timing.millisOf(() -> flows.start(FLOW)));
        }
        record("stop", Timing.median(stops));
        record("start", Timing.median(starts));
    }

    private void previewAndRetime() throws Exception {
        FlowFile next = nextVersion();
        record(
                "preview",
                Timing.millisOf(() -> Trial.expect(
                        "timers that would be later",
                        waiting,
                        flows.preview(next, InFlight.RETIME).impact().later())));
        double millis = Timing.millisOf(() -> {
            flows.publish(next, InFlight.RETIME);
            node.awaitRollout(FLOW);
        });
        checkRetimed();
        record("re-time", millis);
    }

    /** Each but the first meets the rollout of the one before. The last is left running. */
    private void publishCalls() throws Exception {
        List<Double> millis = new ArrayList<>();
        for (int call = 0; call < CALLS; call++) {
            FlowFile next = nextVersion();
            millis.add(Timing.millisOf(() -> flows.publish(next, InFlight.RETIME)));
        }
        record("publish", Timing.median(millis));
    }

    /** A rollout that ends within a second gives no figure. */
    private void chainDuringRollout() throws Exception {
        Future<Long> rollout = ForkJoinPool.commonPool().submit(() -> {
            node.awaitRollout(FLOW);
            return System.nanoTime();
        });
        for (int repeat = 0; repeat < trial.settings.repeats && !rollout.isDone(); repeat++) {
            long begin = System.nanoTime();
            double rate = chain.rateWhile(trial.settings.seconds, () -> !rollout.isDone());
            if (!rollout.isDone() || rollout.get() - begin > TimeUnit.SECONDS.toNanos(1)) {
                trial.record(Workload.LIVE_CHANGE, "chain during a rollout", waiting, chain.unit(), rate);
            }
        }
        rollout.get();
        checkRetimed();
    }

    /** Trusts the rollout's count, and reads a hundred instances spread over all. */
    private void checkRetimed() {
        Trial.expect("instances rolled out", waiting, node.rollout(FLOW).done());
        Trial.expect("blocked instances", 0, node.rollout(FLOW).blocked());
        long missed = IntStream.range(0, 100)
                .mapToObj(percent -> key((int) ((waiting - 1L) * percent / 99)))
                .map(key ->
                        node.sluice.instances().query().businessKey(key).list().getFirst())
                .filter(instance -> !Embedded.waitsFor(instance, Duration.ofHours(hours)))
                .count();
        Trial.expect("timers with an old time", 0, missed);
    }

    private FlowFile nextVersion() {
        hours++;
        return FlowFile.of(example.replace("after: 24h", "after: " + hours + "h"));
    }

    private void record(String measure, double millis) throws IOException {
        trial.record(Workload.LIVE_CHANGE, measure, waiting, "ms", millis);
    }

    private static String key(int number) {
        return "encounter-" + number;
    }
}
