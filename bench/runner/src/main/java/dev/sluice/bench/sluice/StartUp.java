package dev.sluice.bench.sluice;

import dev.sluice.bench.harness.Timing;
import dev.sluice.bench.harness.Trial;
import dev.sluice.bench.harness.Workload;

/** The time from launching the server until it is ready, and its memory then. */
final class StartUp {
    private StartUp() {}

    static void run(Trial trial) throws Exception {
        // The first start makes the tables.
        new Server(trial.url).close();
        for (int repeat = 0; repeat < trial.settings.repeats; repeat++) {
            long begin = System.nanoTime();
            try (Server server = new Server(trial.url)) {
                trial.record(Workload.START_UP, "until ready", 0, "ms", Timing.secondsSince(begin) * 1e3);
                trial.record(Workload.START_UP, "resident memory", 0, "MB", server.residentMegabytes());
            }
        }
    }
}
