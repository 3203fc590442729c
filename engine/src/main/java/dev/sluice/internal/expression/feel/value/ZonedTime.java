package dev.sluice.internal.expression.feel.value;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** A time of day with an offset or in a named zone. */
public record ZonedTime(LocalTime time, ZoneOffset offset, ZoneId zone) {
    /** Later than any change of a zone's standard offset that is known. */
    private static final Instant LATEST_RULES = Instant.parse("2200-01-01T00:00:00Z");

    /** Without a date, a named zone counts as its standard time. */
    public static ZonedTime of(LocalTime time, ZoneId zone) {
        return new ZonedTime(time, zone.getRules().getStandardOffset(LATEST_RULES), zone);
    }

    ZonedTime plus(Duration duration) {
        return new ZonedTime(time.plus(duration), offset, zone);
    }

    /** Since midnight in UTC, so it may be negative or more than a day. */
    long utcNanos() {
        return time.toNanoOfDay() - offset.getTotalSeconds() * 1_000_000_000L;
    }
}
