package dev.sluice.bench.sluice;

import dev.sluice.Sluice;
import dev.sluice.bench.harness.Comparison;
import dev.sluice.bench.harness.Trial;

/** Runs a trial's workloads on Sluice. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        Trial.runAndExit(arguments, Main::run);
    }

    private static void run(Trial trial) throws Exception {
        switch (trial.workloads.getFirst()) {
            case CHAIN, LATENCY, STRAIGHT, WAIT, FANOUT, EVENTS, ORDER, CONTROL -> compare(trial);
            case LIVE_CHANGE -> onNode(trial, node -> new LiveChange(trial, node).run());
            case BATCH -> onNode(trial, node -> new BulkRepair(trial, node).run());
            case FOR_EACH -> ForEach.run(trial);
            case REHEARSAL -> onNode(trial, node -> Rehearsing.run(trial, node));
            case IDLE_FLOWS -> onNode(trial, node -> new Chains(trial, node).besideIdleFlows());
            case STEADY -> onNode(trial, node -> new Chains(trial, node).overTime());
            case TWO_NODES -> onNode(trial, node -> new Chains(trial, node).onTwoNodes());
            case LONG_LOOP -> LongLoop.run(trial);
            case LATENESS -> Lateness.run(trial);
            case IDLE -> onNode(trial, node -> Idle.run(trial, node));
            case WORKERS -> RemoteWorkers.run(trial);
            case START_UP -> StartUp.run(trial);
        }
    }

    private static void compare(Trial trial) throws Exception {
        try (Embedded node = Embedded.forComparison(Sluice.builder().store(trial.url))) {
            new Comparison(trial, node).run();
        }
    }

    private interface OnNode {
        void run(Embedded node) throws Exception;
    }

    private static void onNode(Trial trial, OnNode workload) throws Exception {
        try (Embedded node = new Embedded(Sluice.builder().store(trial.url))) {
            workload.run(node);
        }
    }
}
