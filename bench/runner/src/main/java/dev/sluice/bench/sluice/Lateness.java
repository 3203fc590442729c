package dev.sluice.bench.sluice;

import dev.sluice.FlowFile;
import dev.sluice.Handler;
import dev.sluice.Sluice;
import dev.sluice.bench.harness.Load;
import dev.sluice.bench.harness.Throughput;
import dev.sluice.bench.harness.Timing;
import dev.sluice.bench.harness.Trial;
import dev.sluice.bench.harness.Workload;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;

/** The time from a timer's due moment until the handler of the step after it runs. */
final class Lateness {
    private static final Duration WAIT = Duration.ofSeconds(1);
    private static final Duration PAUSE = Duration.ofMillis(10);

    private static final FlowFile ALARM = FlowFile.of("""
            key: alarm
            start: sleep
            steps:
              sleep: { type: timer, at: = due, next: ring }
              ring: { type: task, handler: ring, next: end }
              end: { type: end }
            """);

    private Lateness() {}

    static void run(Trial trial) throws Exception {
        Queue<Double> millis = new ConcurrentLinkedQueue<>();
        Handler ring = task -> millis.add(Duration.between(
                                Instant.parse(Objects.requireNonNull(task.variable("due", String.class))),
                                Instant.now())
                        .toNanos()
                / 1e6);
        try (Embedded node = new Embedded(Sluice.builder().store(trial.url).handler("ring", ring));
                ExecutorService background = Executors.newSingleThreadExecutor()) {
            node.sluice.flows().load(List.of(ALARM));
            Throughput chain = new Throughput(trial, node, Workload.CHAIN);
            chain.warmUp();
            ringFor(trial.takeWarmUpSeconds(), node, millis);
            for (int repeat = 0; repeat < trial.settings.repeats; repeat++) {
                ringFor(trial.settings.seconds, node, millis);
                record(trial, "at rest", millis);

                AtomicBoolean ringing = new AtomicBoolean(true);
                Future<Double> load = background.submit(() -> chain.rateWhile(Double.POSITIVE_INFINITY, ringing::get));
                try {
                    ringFor(trial.settings.seconds, node, millis);
                } finally {
                    ringing.set(false);
                }
                record(trial, "under load", millis);
                trial.record(Workload.LATENESS, "the load", 0, chain.unit(), load.get());
            }
        }
    }

    private static void ringFor(double seconds, Embedded node, Queue<Double> millis) throws Exception {
        millis.clear();
        long started = Load.run(1, Timing.forSeconds(seconds), client -> {
            Instant due = Instant.now().plus(WAIT).truncatedTo(ChronoUnit.MILLIS);
            node.sluice.instances().start("alarm", Map.of("due", due.toString()));
            Thread.sleep(PAUSE);
            return true;
        });
        Timing.await("the timers", () -> millis.size() >= started && node.unfinished("alarm") == 0);
        Trial.expect("timers fired", started, millis.size());
    }

    private static void record(Trial trial, String circumstance, Queue<Double> millis) throws IOException {
        trial.record(Workload.LATENESS, "p50 " + circumstance, 0, "ms", Timing.percentile(millis, 50));
        trial.record(Workload.LATENESS, "p99 " + circumstance, 0, "ms", Timing.percentile(millis, 99));
    }
}
