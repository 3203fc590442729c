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
     * Repeat number n is due at {@code anchor + (lead + n * every)}, so that a short month does not shift those after it.
     *
     * @param lastDueAt the repeat that fired last, if one has
     */
    public record Repeat(
            long anchor,
            @Nullable String lead,
            String every,
            String zone,
            @Nullable Integer times,
            long lastDueAt) {}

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
