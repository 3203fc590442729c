package dev.sluice.bench.sluice;

import dev.sluice.InFlight;
import dev.sluice.bench.harness.Load;
import dev.sluice.bench.harness.Throughput;
import dev.sluice.bench.harness.Trial;
import dev.sluice.bench.harness.Workload;
import java.util.List;

/** The chain's rate in one circumstance against another. */
final class Chains {
    private static final int SLICES_PER_THIRD = 4;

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
        chain.warmUp();
        chain.recordAs(Workload.IDLE_FLOWS, "chain alone", 0);
        Load.forEach(1, 0, trial.settings.flows, number -> {
            node.sluice.flows().publish(FlowTexts.timer("idle-" + number, 1), InFlight.KEEP);
            node.start("idle-" + number);
        });
        chain.warmUp();
        chain.recordAs(Workload.IDLE_FLOWS, "chain beside them", trial.settings.flows);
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
