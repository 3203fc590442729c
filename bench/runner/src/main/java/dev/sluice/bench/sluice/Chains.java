package dev.sluice.bench.sluice;

import dev.sluice.InFlight;
import dev.sluice.Sluice;
import dev.sluice.bench.harness.Load;
import dev.sluice.bench.harness.Throughput;
import dev.sluice.bench.harness.Trial;
import dev.sluice.bench.harness.Workload;
import java.util.List;

/** The chain's rate in one circumstance against another. */
final class Chains {
    private static final int SLICES_PER_THIRD = 4;
    private static final int SECONDS_TO_SETTLE = 3;

    private final Trial trial;
    private final Embedded node;
    private final Throughput chain;

    Chains(Trial trial, Embedded node) {
        this.trial = trial;
        this.node = node;
        this.chain = new Throughput(trial, node, Workload.CHAIN);
    }

    /** Each idle flow has a trigger, and one instance whose timer is a day off. */
    void besideIdleFlows() throws Exception {
        Load.forEach(1, 0, trial.settings.flows, number -> {
            node.sluice.flows().publish(FlowTexts.timer("idle-" + number, 1), InFlight.KEEP);
            node.start("idle-" + number);
        });
        chain.warmUp();
        againstSpareStore(Workload.IDLE_FLOWS, trial.settings.flows);
    }

    /** The two are measured in turn, since a machine's speed drifts by more than they differ. */
    void againstSpareStore(Workload workload, int size) throws Exception {
        try (Embedded spare = new Embedded(Sluice.builder().store(trial.spareUrl))) {
            Throughput alone = new Throughput(trial, spare, Workload.CHAIN);
            // Each node prepares its statements and fills its caches.
            alone.rate(SECONDS_TO_SETTLE);
            chain.rate(SECONDS_TO_SETTLE);
            for (int repeat = 0; repeat < trial.settings.repeats; repeat++) {
                trial.record(workload, "chain alone", size, chain.unit(), alone.rate(trial.settings.seconds));
                trial.record(workload, "chain beside them", size, chain.unit(), chain.rate(trial.settings.seconds));
            }
        }
    }

    void overTime() throws Exception {
        chain.warmUp();
        for (String third : List.of("first third", "second third", "last third")) {
            for (int slice = 0; slice < SLICES_PER_THIRD; slice++) {
                trial.record(
                        Workload.STEADY,
                        third,
                        0,
                        chain.unit(),
                        chain.rate(trial.settings.steadySeconds / 3.0 / SLICES_PER_THIRD));
            }
        }
    }

    /** The two are measured in turn, so that growing history weighs on both alike. */
    void onTwoNodes() throws Exception {
        node.addNode();
        chain.warmUp();
        for (int repeat = 0; repeat < trial.settings.repeats; repeat++) {
            trial.record(Workload.TWO_NODES, "two nodes", 0, chain.unit(), chain.rate(trial.settings.seconds));
            node.removeNode();
            trial.record(Workload.TWO_NODES, "one node", 0, chain.unit(), chain.rate(trial.settings.seconds));
            node.addNode();
        }
    }
}
