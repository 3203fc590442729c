package dev.sluice.bench.sluice;

import dev.sluice.FlowFile;
import dev.sluice.Instance;
import dev.sluice.Sluice;
import dev.sluice.bench.harness.Timing;
import dev.sluice.bench.harness.Trial;
import dev.sluice.bench.harness.Workload;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLongArray;

/** One instance that goes round and round, to see whether its history slows it. */
final class LongLoop {

    private static final int LAPS = 100_000;
    private static final int TENTH = LAPS / 10;
    private static final FlowFile FLOW = FlowFile.of("""
            key: loop
            start: lap
            steps:
              lap: { type: task, handler: next, result: n, next: again }
              again: { type: choice, cases: [{ when: = n <= laps, next: lap }], default: end }
              end: { type: end }
            """);

    private LongLoop() {}

    static void run(Trial trial) throws Exception {
        AtomicLongArray tenthBegan = new AtomicLongArray(11);
        try (Sluice sluice = Sluice.builder()
                .store(trial.url)
                .flows(List.of(FLOW))
                .handler("next", task -> {
                    int lap = Objects.requireNonNull(task.variable("n", Integer.class));
                    if (lap % TENTH == 0) {
                        tenthBegan.set(lap / TENTH, System.nanoTime());
                    }
                    return lap + 1;
                })
                .start()) {
            String id = sluice.instances()
                    .start("loop", Map.of("n", 0, "laps", LAPS))
                    .id();
            Timing.await("the loop", () -> sluice.instances().get(id).state() == Instance.State.COMPLETED);
        }
        // The first tenth is the warm-up.
        record(trial, "second tenth", tenthBegan.get(2) - tenthBegan.get(1));
        record(trial, "last tenth", tenthBegan.get(10) - tenthBegan.get(9));
    }

    private static void record(Trial trial, String measure, long nanos) throws Exception {
        trial.record(Workload.LONG_LOOP, measure, 0, "ms", nanos / 1e6 / TENTH);
    }
}
