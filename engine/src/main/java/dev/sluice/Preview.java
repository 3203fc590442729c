package dev.sluice;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a publish would change in the flow, and do to the instances in flight.
 *
 * @param progress set only while it is still running, when its counts are those so far
 */
public record Preview(
        List<Change> changes,
        Impact impact,
        List<Detail> details,
        List<Warning> warnings,
        @Nullable Progress progress) {
    public Preview(List<Change> changes, Impact impact, List<Detail> details, List<Warning> warnings) {
        this(changes, impact, details, warnings, null);
    }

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

    /** How many of about {@code total} instances it has looked at. {@link Flows#getPreview} takes its {@code flow} and {@code id}. */
    public record Progress(String flow, String id, long examined, long total) {}
}
