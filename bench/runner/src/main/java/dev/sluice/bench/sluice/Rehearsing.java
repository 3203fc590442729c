package dev.sluice.bench.sluice;

import dev.sluice.FlowFile;
import dev.sluice.InFlight;
import dev.sluice.Rehearsal;
import dev.sluice.Rehearsals;
import dev.sluice.bench.harness.Load;
import dev.sluice.bench.harness.Timing;
import dev.sluice.bench.harness.Trial;
import dev.sluice.bench.harness.Workload;
import java.time.Duration;
import java.util.Map;

/** Runs instances of ten steps, and then rehearses a change that takes a third of them another way at the end. */
final class Rehearsing {
    private Rehearsing() {}

    static void run(Trial trial, Embedded node) throws Exception {
        int size = trial.settings.rehearsed;
        // The first round is the warm-up.
        for (int round = 0; round <= trial.settings.repeats; round++) {
            String key = "rehearsed-" + round;
            node.sluice.flows().publish(flow(key, 3), InFlight.KEEP);
            double run = Timing.millisOf(() -> {
                Load.forEach(
                        trial.settings.clients,
                        0,
                        size,
                        n -> node.sluice.instances().start(key, Map.of("n", n)));
                Timing.await("the instances", () -> node.unfinished(key) == 0);
            });
            double rehearse = Timing.millisOf(() -> {
                Rehearsals rehearsals = node.sluice.flows().rehearsals();
                String id = rehearsals.start(key, flow(key, 0), null, size).id();
                Rehearsal found = rehearsals.await(key, id, Duration.ofMinutes(30));
                Trial.expect("different instances", Math.ceilDiv(size, 3), found.different());
                Trial.expect("instances", size, found.same() + found.different());
            });
            if (round > 0) {
                trial.record(Workload.REHEARSAL, "run", size, "ms", run);
                trial.record(Workload.REHEARSAL, "rehearse", size, "ms", rehearse);
            }
        }
    }

    private static FlowFile flow(String key, int remainder) {
        StringBuilder text = new StringBuilder("key: " + key + "\nstart: t1\nsteps:\n");
        for (int i = 1; i <= 10; i++) {
            text.append("  t%d: { type: task, handler: step, input: = n, next: t%d }\n".formatted(i, i + 1));
        }
        return FlowFile.of(text + """
              t11: { type: choice, cases: [{ when: "= modulo(n, 3) = %d", next: other }], default: end }
              other: { type: end }
              end: { type: end }
            """.formatted(remainder));
    }
}
