package dev.sluice.internal.expression;

import java.time.Duration;
import java.time.Instant;
import java.time.Period;
import java.time.ZoneId;

/**
 * A length of time. Its months and days follow the calendar; the rest is exact.
 *
 * @param working only the days and the time that a {@link WorkCalendar} is open count
 */
public record Span(int months, int days, Duration time, boolean working) {
    public static final Span ZERO = new Span(0, 0, Duration.ZERO);

    public Span(int months, int days, Duration time) {
        this(months, days, time, false);
    }

    /** Reads {@code 1h30m}, {@code 5 days} or ISO 8601, or throws {@link IllegalArgumentException} with the reason. */
    public static Span parse(String text) {
        Span span = parseAny(text);
        if (span.working) {
            throw new IllegalArgumentException(Wording.quote(text)
                    + " is working time, which can stand only in a flow's \"after\", \"every\", \"due\" and"
                    + " \"delays\"");
        }
        return span;
    }

    /** As {@link #parse}, but also reads {@code 2 working days}. */
    public static Span parseAny(String text) {
        return SpanParser.parse(text);
    }

    /** Not for working time. */
    public Instant addTo(Instant from, ZoneId zone) {
        if (months == 0 && days == 0) {
            return from.plus(time);
        }
        return from.atZone(zone).plus(Period.of(0, months, days)).toInstant().plus(time);
    }

    /** Multiplying first keeps the day of the month: January 31 plus twice one month is March 31. */
    public Span times(long n) {
        return new Span(
                Math.toIntExact(Math.multiplyExact(n, months)),
                Math.toIntExact(Math.multiplyExact(n, days)),
                time.multipliedBy(n),
                working);
    }

    public Span plus(Span other) {
        return new Span(
                Math.addExact(months, other.months), Math.addExact(days, other.days), time.plus(other.time), working);
    }

    public boolean isZero() {
        return months == 0 && days == 0 && time.isZero();
    }

    /** The nominal length, in which a day has 24 hours and a month 30 days. */
    public Duration toDuration() {
        return time.plusDays(months * 30L + days);
    }
}
