package dev.sluice.bench.harness;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;

/** The workloads that several engines run. */
public final class Comparison {
    private final Trial trial;
    private final Contender engine;

    public Comparison(Trial trial, Contender engine) {
        this.trial = trial;
        this.engine = engine;
    }

    public void run() throws Exception {
        for (Workload workload : trial.workloads) {
            switch (workload) {
                case LATENCY -> latency();
                case CONTROL -> control();
                default -> {
                    Throughput throughput = new Throughput(trial, engine, workload);
                    throughput.warmUp();
                    throughput.recordAs(workload);
                }
            }
        }
    }

    private void latency() throws Exception {
        chainsAlone(trial.takeWarmUpSeconds());
        for (int repeat = 0; repeat < trial.settings.repeats; repeat++) {
            List<Double> millis = chainsAlone(trial.settings.seconds);
            trial.record(Workload.LATENCY, "p50", 0, "ms", Timing.percentile(millis, 50));
            trial.record(Workload.LATENCY, "p99", 0, "ms", Timing.percentile(millis, 99));
        }
    }

    private List<Double> chainsAlone(double seconds) throws Exception {
        Probe probe = Probe.reset(0);
        List<Double> millis = new ArrayList<>();
        for (BooleanSupplier inTime = Timing.forSeconds(seconds); inTime.getAsBoolean(); ) {
            millis.add(Timing.millisOf(() -> {
                String id = engine.start("chain");
                if (!probe.room.tryAcquire(90, TimeUnit.SECONDS)) {
                    throw new TimeoutException("The instance " + id + " did not reach its last step");
                }
                Timing.await("the end of " + id, () -> engine.isCompleted(id));
            }));
        }
        Trial.expect("handler calls", 10L * millis.size(), probe.calls.sum());
        engine.settle();
        return millis;
    }

    private void control() throws Exception {
        Load.forEach(trial.settings.clients, 0, trial.settings.timers, number -> engine.start("timer"));
        Contender.Control control = engine.control();
        // The first round is the warm-up.
        for (int round = 0; round <= trial.settings.repeats; round++) {
            time(round, "stop", control::stop, control::countStopped);
            control.resume();
            time(round, "re-time", control::retime, control::countRetimed);
            time(round, "migrate", control::migrate, control::countMigrated);
        }
    }

    private void time(int round, String measure, Timing.Action operation, Callable<Long> affected) throws Exception {
        engine.settle();
        double millis = Timing.millisOf(operation);
        Trial.expect("instances affected by " + measure, trial.settings.timers, affected.call());
        if (round > 0) {
            trial.record(Workload.CONTROL, measure, trial.settings.timers, "ms", millis);
        }
    }
}
