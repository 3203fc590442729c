package dev.sluice;

import java.util.Map;

/** Counts for one flow. {@code active} includes paused instances. */
public record FlowMetrics(
        long active,
        long completed,
        long cancelled,
        long failed,
        long openIncidents,
        long droppedEvents,
        Map<String, StepMetrics> steps) {
    /** Counts for one step, over all versions. */
    public record StepMetrics(long active, long finished, long openIncidents) {}
}
