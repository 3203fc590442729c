package dev.sluice;

import java.util.List;

/** What a publish would change in the flow, and do to the instances in flight. */
public record Preview(List<Change> changes, Impact impact, List<Detail> details, List<Warning> warnings) {
    public Preview(List<Change> changes, Impact impact, List<Detail> details) {
        this(changes, impact, details, List.of());
    }

    /**
     * Counts of instances and of their waiting timers.
     *
     * @param instances those that would be re-timed or migrated, the blocked included
     * @param dueNow the part of {@code earlier} that would fire at once
     */
    public record Impact(long instances, long later, long earlier, long dueNow, long blocked) {}

    /** One reason for which instances would be blocked, with a few of them. */
    public record Detail(String reason, long instances, List<String> sampleIds) {}
}
