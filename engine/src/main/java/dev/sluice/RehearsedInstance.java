package dev.sluice;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One instance as it ran, and as it would have.
 *
 * @param difference the first, if it is {@code DIFFERENT}
 * @param reason why it could not be followed to its end, if so
 * @param was null, like {@code now}, if its history does not serve
 * @param lateEvents those that came when it no longer waited for them
 */
public record RehearsedInstance(
        String id,
        @Nullable String businessKey,
        Instant startedAt,
        Verdict verdict,
        @Nullable Difference difference,
        Rehearsal.@Nullable Reason reason,
        @Nullable Path was,
        @Nullable Path now,
        List<LateEvent> lateEvents) {
    public enum Verdict {
        SAME,
        DIFFERENT,
        UNKNOWN
    }

    /** As {@link Rehearsal.Difference}, but with the values and inputs. */
    public record Difference(
            @Nullable String step,
            Rehearsal.Kind kind,
            @Nullable String variable,
            @Nullable Object was,
            @Nullable Object now) {}

    /** The first 500 steps that it came to. {@code end} is null if it has not ended. */
    public record Path(List<Stop> steps, Instance.@Nullable State end) {}

    /**
     * A step that a path came to.
     *
     * @param by the event, catch, error or named case that sent it there
     * @param differs the other run did not go this way
     */
    public record Stop(String step, Instant at, @Nullable String by, boolean differs) {}

    public record LateEvent(String type, Instant at) {}
}
