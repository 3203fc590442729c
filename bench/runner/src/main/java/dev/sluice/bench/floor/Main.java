package dev.sluice.bench.floor;

import dev.sluice.bench.floor.Floor.Step;
import dev.sluice.bench.harness.Load;
import dev.sluice.bench.harness.StoreKind;
import dev.sluice.bench.harness.Timing;
import dev.sluice.bench.harness.Trial;
import dev.sluice.bench.harness.Workload;
import java.util.stream.LongStream;

/** Measures a store's floor with 1 and with 64 steps to a transaction. */
public final class Main {
    private static final int GROUP = 64;
    private static final int GROUP_WRITERS = 4;

    private Main() {}

    public static void main(String[] arguments) {
        Trial.runAndExit(arguments, trial -> {
            Floor floor = trial.store == StoreKind.MONGODB
                    ? new MongoFloor(trial.url)
                    : new SqlFloor(trial.url, trial.store == StoreKind.SQLITE);
            measure(trial, floor, 1, trial.settings.clients);
            measure(trial, floor, GROUP, GROUP_WRITERS);
        });
    }

    private static void measure(Trial trial, Floor floor, int group, int writers) throws Exception {
        rate(floor, group, writers, trial.settings.warmUp / 3.0);
        for (int repeat = 0; repeat < trial.settings.repeats; repeat++) {
            trial.record(
                    Workload.CHAIN,
                    "rate, by steps per transaction",
                    group,
                    "steps/s",
                    rate(floor, group, writers, trial.settings.seconds));
        }
    }

    /** Each writer goes round instances of its own, so transactions never conflict. */
    private static double rate(Floor floor, int group, int writers, double seconds) throws Exception {
        floor.reset(LongStream.range(0, Floor.INSTANCES)
                .mapToObj(instance -> new Step(instance, 0))
                .toList());
        int owned = Floor.INSTANCES / writers;
        long[] taken = new long[writers];
        long begin = System.nanoTime();
        long steps = group
                * Load.run(writers, Timing.forSeconds(seconds), writer -> {
                    floor.commit(LongStream.range(taken[writer], taken[writer] + group)
                            .mapToObj(n -> new Step(n % owned * writers + writer, n / owned))
                            .toList());
                    taken[writer] += group;
                    return true;
                });
        double rate = steps / Timing.secondsSince(begin);
        Trial.expect("rows of history", steps, floor.countHistory());
        return rate;
    }
}
