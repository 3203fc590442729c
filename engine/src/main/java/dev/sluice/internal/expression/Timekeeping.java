package dev.sluice.internal.expression;

import dev.sluice.Limits;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What one version of a flow counts durations by. */
public record Timekeeping(ZoneId zone, @Nullable WorkCalendar calendar) {
    /** Later than anything can be due. */
    public static final long NEVER = Long.MAX_VALUE;

    /** Evaluates a duration that may be in working time, if there is a calendar. */
    public Span span(Value duration, Scope scope) throws ExpressionException {
        Span span = Evaluate.anyDuration(duration, scope);
        if (span.working() && calendar == null) {
            throw new ExpressionException(
                    duration, "Working time needs a \"calendar\" in the flow, which says when it is open");
        }
        return span;
    }

    /** In milliseconds, rounded up, or {@link #NEVER} if that is out of reach. */
    public long add(Span span, long from) {
        try {
            Instant start = Instant.ofEpochMilli(from);
            Instant end = span.working()
                    ? Objects.requireNonNull(calendar).add(start, span.days(), span.time())
                    : span.addTo(start, zone);
            return end.plusNanos(999_999).toEpochMilli();
        } catch (DateTimeException | ArithmeticException e) {
            return NEVER;
        }
    }

    /** As {@link #add}, for the span that {@code duration} gave. It fails if the time is past a limit. */
    public long due(Value duration, Span span, long from, Limits limits) throws ExpressionException {
        long due = add(span, from);
        if (due == NEVER && span.working()) {
            throw new ExpressionException(
                    duration, "working time must come to its end within " + WorkCalendar.MOST_YEARS + " years");
        }
        int lastYear = limits.get(Limits.Name.DUE_YEAR);
        if (Instant.ofEpochMilli(due).atOffset(ZoneOffset.UTC).getYear() > lastYear) {
            throw new ExpressionException(duration, "it would be due past the limit DUE_YEAR, " + lastYear);
        }
        return due;
    }

    /** What must stay the same for a working duration to come to the same time. Empty if there is no calendar. */
    public String calendarText() {
        return calendar == null ? "" : "|" + calendar.fingerprint();
    }
}
