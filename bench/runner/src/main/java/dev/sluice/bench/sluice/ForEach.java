package dev.sluice.bench.sluice;

import dev.sluice.FlowFile;
import dev.sluice.Handler;
import dev.sluice.Incident;
import dev.sluice.Instance;
import dev.sluice.Sluice;
import dev.sluice.bench.harness.Timing;
import dev.sluice.bench.harness.Trial;
import dev.sluice.bench.harness.Workload;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** Runs a scope, and calls a child, for each item of a long list: to the end and, for the call, with a cancel halfway. */
final class ForEach {
    private static final int PARALLELISM = 100;

    private static final FlowFile PARENT = FlowFile.of("""
            key: parent
            start: each
            steps:
              each:
                type: call
                flow: child
                forEach: = items
                parallelism: %d
                input: { item: = item, holdFrom: = holdFrom }
                output: = doubled
                result: results
                next: end
              end: { type: end }
            """.formatted(PARALLELISM));

    private static final FlowFile SCOPE = FlowFile.of("""
            key: scope
            start: each
            steps:
              each:
                type: scope
                forEach: = items
                parallelism: %d
                start: double
                steps:
                  double: { type: task, handler: double, result: doubled, next: doubled }
                  doubled: { type: end }
                output: = doubled
                result: results
                next: end
              end: { type: end }
            """.formatted(PARALLELISM));

    /** A held child never ends by itself, so only the cancel can remove it. */
    private static final FlowFile CHILD = FlowFile.of("""
            key: child
            start: double
            steps:
              double: { type: task, handler: double, result: doubled, next: held }
              held:
                type: choice
                cases: [{ when: = item >= holdFrom, next: hold }]
                default: end
              hold: { type: external, next: end }
              end: { type: end }
            """);

    private final Trial trial;
    private final Sluice sluice;
    private final AtomicInteger calls;

    private ForEach(Trial trial, Sluice sluice, AtomicInteger calls) {
        this.trial = trial;
        this.sluice = sluice;
        this.calls = calls;
    }

    static void run(Trial trial) throws Exception {
        AtomicInteger calls = new AtomicInteger();
        Handler twice = task -> {
            calls.incrementAndGet();
            return 2 * Objects.requireNonNull(task.variable("item", Integer.class));
        };
        try (Sluice sluice =
                Sluice.builder().store(trial.url).handler("double", twice).start()) {
            sluice.flows().load(List.of(CHILD, PARENT, SCOPE));
            new ForEach(trial, sluice, calls).measure();
        }
    }

    private void measure() throws Exception {
        for (BooleanSupplier inTime = Timing.forSeconds(trial.takeWarmUpSeconds()); inTime.getAsBoolean(); ) {
            int few = Math.min(1_000, Collections.min(trial.settings.items));
            millisToFinish("parent", few);
            millisToFinish("scope", few);
        }
        for (int items : trial.settings.items) {
            for (int repeat = 0; repeat < trial.settings.repeats; repeat++) {
                trial.record(Workload.FOR_EACH, "run", items, "ms", millisToFinish("parent", items));
                trial.record(Workload.FOR_EACH, "scope", items, "ms", millisToFinish("scope", items));
            }
        }
        cancelHalfway(Collections.max(trial.settings.items));
    }

    private double millisToFinish(String flow, int items) throws Exception {
        long before = count("child", Instance.State.COMPLETED);
        long begin = System.nanoTime();
        String id = start(flow, items, items);
        awaitParent(() -> count(flow, Instance.State.ACTIVE) == 0);
        double millis = Timing.secondsSince(begin) * 1e3;

        Trial.expect("handler calls", items, calls.get());
        Trial.expect(
                "completed children",
                flow.equals("scope") ? 0 : items,
                count("child", Instance.State.COMPLETED) - before);
        if (!IntStream.range(0, items)
                .mapToObj(item -> 2 * item)
                .toList()
                .equals(sluice.instances().get(id).variables().get("results"))) {
            throw new IllegalStateException("The results of " + id + " are not those of its items, in order");
        }
        return millis;
    }

    /** At the cancel, some children are held, and others may be running or being started. */
    private void cancelHalfway(int items) throws Exception {
        String id = start("parent", items, items / 2);
        awaitParent(() -> calls.get() >= Math.min(items, items / 2 + PARALLELISM / 2));
        long begin = System.nanoTime();
        sluice.instances().cancel(id);
        double call = Timing.secondsSince(begin) * 1e3;
        Timing.await("the children to go", () -> count("child", Instance.State.ACTIVE) == 0);
        double gone = Timing.secondsSince(begin) * 1e3;

        // One that was started behind the cancel would show by now.
        Thread.sleep(Duration.ofSeconds(2));
        Trial.expect("live children", 0, count("child", Instance.State.ACTIVE));
        Trial.expect("tasks", 0, sluice.tasks().query().count());
        Trial.expect("cancelled parents", 1, count("parent", Instance.State.CANCELLED));
        trial.record(Workload.FOR_EACH, "cancel call", items, "ms", call);
        trial.record(Workload.FOR_EACH, "cancel until no child is left", items, "ms", gone);
    }

    private String start(String flow, int items, int holdFrom) {
        calls.set(0);
        return sluice.instances()
                .start(flow, Map.of("items", IntStream.range(0, items).toArray(), "holdFrom", holdFrom))
                .id();
    }

    private void awaitParent(BooleanSupplier condition) throws Exception {
        Timing.await("the parent", () -> {
            for (Incident incident : sluice.incidents().query().page(1, null).items()) {
                throw new IllegalStateException(incident.message());
            }
            return condition.getAsBoolean();
        });
    }

    private long count(String flow, Instance.State state) {
        return sluice.instances().query().flow(flow).state(state).count();
    }
}
