package dev.sluice.internal.state;

import org.jspecify.annotations.Nullable;

/**
 * One timer of a visit.
 *
 * @param catchId {@link #OWN} for a timer step's own time
 * @param source the text that it was computed from, by which re-timing knows whether it has changed
 * @param dueAt when it fires next or, once spent, when it last did
 * @param moved an operator chose {@code dueAt}
 */
public record TimerState(
        String catchId,
        String source,
        long dueAt,
        int fired,
        boolean spent,
        boolean moved,
        @Nullable Repeat repeat) {
    public static final String OWN = "";

    /**
     * The stored form of a {@code Repetition}.
     *
     * @param lastDueAt the repeat that fired last, if one has
     * @param calendarVersion the version of the flow whose calendar counts, if it is in working time
     */
    public record Repeat(
            long anchor,
            @Nullable String lead,
            String every,
            String zone,
            @Nullable Integer times,
            long lastDueAt,
            @Nullable Integer calendarVersion) {}

    public TimerState movedTo(long time) {
        return new TimerState(catchId, source, time, fired, spent, true, repeat);
    }

    /** Its id in the API. */
    public String id(String taskId) {
        return catchId.isEmpty() ? taskId : taskId + "." + catchId;
    }

    /** Its catch, or null if it is a timer step's own. */
    public @Nullable String catchOrNull() {
        return catchId.equals(OWN) ? null : catchId;
    }
}
