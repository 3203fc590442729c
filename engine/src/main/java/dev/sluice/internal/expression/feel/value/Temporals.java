package dev.sluice.internal.expression.feel.value;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.SignStyle;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Dates, times and durations as text. A parser fails with {@link FeelFailure}. */
public final class Temporals {
    /** What reading, writing or computing one costs. */
    public static final int STEPS = 8;

    private static final String DATE = "(?<year>-?(?:[1-9]\\d{0,4})?\\d{4})-(?<month>\\d\\d)-(?<day>\\d\\d)";
    private static final String TIME =
            "(?<hour>\\d\\d):(?<minute>\\d\\d)(?::(?<second>\\d\\d))?(?:\\.(?<fraction>\\d{0,9}))?"
                    + "(?:(?<offset>Z|[+-]\\d\\d:\\d\\d)(?:\\[(?<bracketed>[^]]{1,64})])?|@(?<zone>.{1,64}))?";
    private static final Pattern DATE_ONLY = Pattern.compile(DATE);
    private static final Pattern TIME_ONLY = Pattern.compile("T?" + TIME);
    private static final Pattern DATE_TIME = Pattern.compile(DATE + "T" + TIME);
    private static final Pattern MONTHS = Pattern.compile("-?P-?(\\d++Y)?-?(\\d++M)?");
    private static final int LONGEST = 160;

    /** Unlike ISO's, a year of five digits has no plus sign. */
    private static final DateTimeFormatter DATE_FORMAT = new DateTimeFormatterBuilder()
            .appendValue(ChronoField.YEAR, 4, 9, SignStyle.NORMAL)
            .appendPattern("-MM-dd")
            .toFormatter(Locale.ROOT);

    private Temporals() {}

    public static LocalDate date(String text) {
        return read(text, "a date", () -> dateOf(match(DATE_ONLY, text)));
    }

    public static Object time(String text) {
        return read(text, "a time", () -> {
            Matcher parts = match(TIME_ONLY, text);
            if (parts.group("bracketed") != null) {
                throw new DateTimeException("a time has an offset or a zone");
            }
            String zone = parts.group("offset") == null ? parts.group("zone") : parts.group("offset");
            return zone == null ? timeOf(parts) : ZonedTime.of(timeOf(parts), ZoneId.of(zone));
        });
    }

    public static Object dateTime(String text) {
        return read(text, "a date and time", () -> {
            if (DATE_ONLY.matcher(text).matches()) {
                return date(text).atStartOfDay();
            }
            Matcher parts = match(DATE_TIME, text);
            LocalDateTime local =
                    dateOf(parts).plusDays(isEndOfDay(parts) ? 1 : 0).atTime(timeOf(parts));
            if (parts.group("offset") == null) {
                return parts.group("zone") == null ? local : local.atZone(ZoneId.of(parts.group("zone")));
            }
            ZonedDateTime zoned = local.atZone(ZoneOffset.of(parts.group("offset")));
            return parts.group("bracketed") == null
                    ? zoned
                    : zoned.withZoneSameInstant(ZoneId.of(parts.group("bracketed")));
        });
    }

    public static Object duration(String text) {
        return read(
                text,
                "a duration",
                () -> MONTHS.matcher(text).matches() ? Period.parse(text).normalized() : Duration.parse(text));
    }

    /** What follows an {@code @}. */
    public static Object any(String text) {
        if (text.startsWith("P") || text.startsWith("-P")) {
            return duration(text);
        }
        if (DATE_ONLY.matcher(text).lookingAt()) {
            return text.contains("T") ? dateTime(text) : date(text);
        }
        return time(text);
    }

    /** As {@code string()} gives it, with the name of its zone. */
    static String format(Object value) {
        return switch (value) {
            case LocalDate date -> DATE_FORMAT.format(date);
            case LocalTime time -> DateTimeFormatter.ISO_LOCAL_TIME.format(time);
            case ZonedTime time -> format(time.time()) + suffix(time.zone());
            case LocalDateTime time -> format(time.toLocalDate()) + "T" + format(time.toLocalTime());
            case ZonedDateTime time -> format(time.toLocalDateTime()) + suffix(time.getZone());
            case Duration duration -> duration.isZero() ? "P0D" : inDays(duration);
            default -> inYears((Period) value);
        };
    }

    /** As it is stored: in ISO 8601, which has offsets and no names of zones. */
    static String iso(Object value) {
        return switch (value) {
            case ZonedTime time -> format(time.time()) + time.offset();
            case ZonedDateTime time -> format(time.toLocalDateTime()) + time.getOffset();
            case Duration duration -> inDays(duration);
            default -> format(value);
        };
    }

    static BigDecimal seconds(Duration duration) {
        BigDecimal whole = BigDecimal.valueOf(duration.getSeconds());
        return duration.getNano() == 0
                ? whole
                : whole.add(BigDecimal.valueOf(duration.getNano(), 9).stripTrailingZeros());
    }

    private static String suffix(ZoneId zone) {
        return zone instanceof ZoneOffset ? zone.getId() : "@" + zone.getId();
    }

    /** Unlike {@link Duration#toString}, gives whole days as days. */
    private static String inDays(Duration duration) {
        if (duration.isNegative()) {
            return "-" + inDays(duration.negated());
        }
        long days = duration.toDays();
        Duration rest = duration.minusDays(days);
        return days == 0
                ? rest.toString()
                : "P" + days + "D" + (rest.isZero() ? "" : rest.toString().substring(1));
    }

    private static String inYears(Period months) {
        if (months.toTotalMonths() < 0) {
            return "-" + inYears(months.negated());
        }
        return months.isZero() ? "P0Y" : months.toString();
    }

    private static <T> T read(String text, String what, Supplier<T> parser) {
        try {
            if (text.length() > LONGEST) {
                throw new DateTimeException("too long");
            }
            return parser.get();
        } catch (DateTimeException | ArithmeticException e) {
            throw new FeelFailure("Can't read " + Texts.describe(text) + " as " + what);
        }
    }

    private static Matcher match(Pattern pattern, String text) {
        Matcher parts = pattern.matcher(text);
        if (!parts.matches()) {
            throw new DateTimeException("malformed");
        }
        return parts;
    }

    private static LocalDate dateOf(Matcher parts) {
        return LocalDate.of(number(parts, "year"), number(parts, "month"), number(parts, "day"));
    }

    private static LocalTime timeOf(Matcher parts) {
        return isEndOfDay(parts)
                ? LocalTime.MIDNIGHT
                : LocalTime.of(number(parts, "hour"), number(parts, "minute"), number(parts, "second"), nanos(parts));
    }

    private static boolean isEndOfDay(Matcher parts) {
        return number(parts, "hour") == 24 && number(parts, "minute") + number(parts, "second") + nanos(parts) == 0;
    }

    private static int nanos(Matcher parts) {
        String fraction = Objects.requireNonNullElse(parts.group("fraction"), "");
        return Integer.parseInt(fraction + "0".repeat(9 - fraction.length()));
    }

    private static int number(Matcher parts, String name) {
        return parts.group(name) == null ? 0 : Integer.parseInt(parts.group(name));
    }
}
