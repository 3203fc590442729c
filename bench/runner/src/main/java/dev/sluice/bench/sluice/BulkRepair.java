package dev.sluice.bench.sluice;

import dev.sluice.BatchOperation;
import dev.sluice.BatchRun;
import dev.sluice.FlowFile;
import dev.sluice.InFlight;
import dev.sluice.InstanceQuery;
import dev.sluice.bench.harness.Load;
import dev.sluice.bench.harness.Throughput;
import dev.sluice.bench.harness.Timing;
import dev.sluice.bench.harness.Trial;
import dev.sluice.bench.harness.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;

/** Moves all the waiting instances of a flow by a batch, and compares that with re-timing them. */
final class BulkRepair {
    private static final String FLOW = "two-waits";
    private static final int FILLERS = 256;
    private static final int WARM_UP_INSTANCES = 1_000;
    private static final int SEARCHES = 21;

    private final Trial trial;
    private final Embedded node;
    private final Throughput chain;
    private int days = 30;
    private int waiting;
    private String step = "here";

    BulkRepair(Trial trial, Embedded node) {
        this.trial = trial;
        this.node = node;
        this.chain = new Throughput(trial, node, Workload.CHAIN);
    }

    void run() throws Exception {
        int size = trial.settings.waitingOn(trial.store).getLast();
        publish(InFlight.KEEP);
        chain.warmUp();
        fillTo(Math.min(size, WARM_UP_INSTANCES));
        for (BooleanSupplier inTime = Timing.forSeconds(trial.takeWarmUpSeconds()); inTime.getAsBoolean(); ) {
            retime();
            // There and back, so that they are where the others will begin.
            await(beginMove());
            await(beginMove());
        }
        fillTo(size);
        recordRate("re-time", this::retime);
        recordRate("move", () -> await(beginMove()));
        search("search by index", "order", SEARCHES);
        search("search by scan", "copy", 1);
        chain.rate(trial.settings.seconds);
        for (int repeat = 0; repeat < trial.settings.repeats; repeat++) {
            trial.record(Workload.BATCH, "chain beside them", size, chain.unit(), chain.rate(trial.settings.seconds));
        }
        chainDuringBatch();
    }

    private void chainDuringBatch() throws Exception {
        String id = beginMove();
        Future<?> batch = ForkJoinPool.commonPool().submit(() -> {
            await(id);
            return null;
        });
        for (int repeat = 0; repeat < trial.settings.repeats && !batch.isDone(); repeat++) {
            double rate = chain.rateWhile(trial.settings.seconds, () -> !batch.isDone());
            trial.record(Workload.BATCH, "chain during a batch", waiting, chain.unit(), rate);
        }
        batch.get();
    }

    private void search(String measure, String variable, int times) throws Exception {
        List<Double> millis = new ArrayList<>();
        for (int number = 0; number < times; number++) {
            InstanceQuery one = all().variable(variable, "o-" + number);
            millis.add(
                    Timing.millisOf(() -> Trial.expect("matches", 1, one.list().size())));
        }
        trial.record(Workload.BATCH, measure, waiting, "ms", Timing.median(millis));
    }

    private void fillTo(int size) throws Exception {
        Load.forEach(
                FILLERS,
                waiting,
                size,
                number -> node.sluice.instances().start(FLOW, Map.of("order", "o-" + number, "copy", "o-" + number)));
        waiting = size;
    }

    private void retime() throws Exception {
        publish(InFlight.RETIME);
        node.awaitRollout(FLOW);
        Trial.expect("instances rolled out", waiting, node.rollout(FLOW).done());
    }

    private String beginMove() {
        String from = step;
        step = from.equals("here") ? "there" : "here";
        return Objects.requireNonNull(node.sluice
                .batches()
                .start(all(), new BatchOperation.Move(from, step))
                .id());
    }

    private void await(String id) throws Exception {
        Timing.await("the batch", () -> node.sluice.batches().get(id).state() == BatchRun.State.DONE);
        Trial.expect("instances moved", waiting, node.sluice.batches().get(id).done());
    }

    private void recordRate(String measure, Timing.Action pass) throws Exception {
        trial.record(Workload.BATCH, measure, waiting, "instances/s", waiting * 1e3 / Timing.millisOf(pass));
    }

    private InstanceQuery all() {
        return node.sluice.instances().query().flow(FLOW);
    }

    private void publish(InFlight inFlight) {
        node.sluice.flows().publish(FlowFile.of("""
            key: %1$s
            index: [order]
            start: here
            steps:
              here: {type: timer, after: %2$dd, next: there}
              there: {type: timer, after: %2$dd, next: done}
              done: {type: end}
            """.formatted(FLOW, days++)), inFlight);
    }
}
