package dev.sluice.internal.api.gauges;

import dev.sluice.FlowMetrics;
import dev.sluice.internal.runtime.upkeep.FlowCounters;
import dev.sluice.internal.state.Counters;
import dev.sluice.internal.store.instance.InstanceStatus;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** A flow's counters as its metrics. */
public final class FlowCounts {
    private FlowCounts() {}

    /** Has every step of the current version, and those of earlier ones that have a count. */
    public static FlowMetrics of(Map<String, Long> counts, Set<String> currentSteps) {
        Map<String, Long> active = FlowCounters.under(Counters.STEP_ACTIVE, counts);
        Map<String, Long> finished = FlowCounters.under(Counters.STEP_FINISHED, counts);
        Map<String, Long> incidents = FlowCounters.under(Counters.STEP_INCIDENTS, counts);
        Map<String, FlowMetrics.StepMetrics> steps = new LinkedHashMap<>();
        Stream.of(currentSteps, active.keySet(), finished.keySet(), incidents.keySet())
                .flatMap(Set::stream)
                .forEach(step -> steps.put(
                        step,
                        new FlowMetrics.StepMetrics(
                                active.getOrDefault(step, 0L),
                                finished.getOrDefault(step, 0L),
                                incidents.getOrDefault(step, 0L))));
        return new FlowMetrics(
                sum(FlowCounters.under(Counters.VERSION_ACTIVE, counts)),
                counts.getOrDefault(Counters.ended(InstanceStatus.COMPLETED), 0L),
                counts.getOrDefault(Counters.ended(InstanceStatus.CANCELLED), 0L),
                counts.getOrDefault(Counters.ended(InstanceStatus.FAILED), 0L),
                sum(incidents),
                counts.getOrDefault(Counters.DROPPED_EVENTS, 0L),
                steps);
    }

    private static long sum(Map<String, Long> counts) {
        return counts.values().stream().mapToLong(Long::longValue).sum();
    }
}
