package dev.sluice.internal.expression;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;

/** Reads points in time. */
public final class Moments {
    private static final DateTimeFormatter ISO = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .optionalStart()
            .appendLiteral('T')
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .appendPattern("[XXX][XX][X]")
            .parseCaseSensitive()
            .appendPattern("['['VV']']['@'VV]")
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    private Moments() {}

    /**
     * Reads an ISO date, which stands for the start of that day, or date-time. Without an offset it is in {@code zone}.
     *
     * @throws IllegalArgumentException with the reason
     */
    public static Instant parse(String text, ZoneId zone) {
        try {
            String iso = text.strip().replace(' ', 'T');
            return switch (ISO.parseBest(iso, ZonedDateTime::from, LocalDateTime::from, LocalDate::from)) {
                case LocalDate date -> date.atStartOfDay(zone).toInstant();
                case LocalDateTime local -> local.atZone(zone).toInstant();
                case TemporalAccessor zoned -> Instant.from(zoned);
            };
        } catch (DateTimeException e) {
            String reason = e.getCause() == null
                    ? "write it like 2030-01-31, 2030-01-31T09:00 or 2030-01-31T09:00:00+01:00"
                    : e.getCause().getMessage();
            throw new IllegalArgumentException(Wording.quote(text) + " is not a date or date-time: " + reason, e);
        }
    }
}
