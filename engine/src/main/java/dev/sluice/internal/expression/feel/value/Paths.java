package dev.sluice.internal.expression.feel.value;

import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What {@code value.name} gives. */
public final class Paths {
    private static final Object NONE = new Object();

    private Paths() {}

    /** A field that is missing is null, as is any field of null. Of a list, it is that of each item. */
    public static @Nullable Object follow(@Nullable Object value, String name, Budget budget) {
        budget.scan(name.length());
        if (value == null) {
            return null;
        }
        if (value instanceof Map<?, ?> fields) {
            return fields.get(name);
        }
        if (value instanceof List<?> items) {
            List<@Nullable Object> each = budget.list(items.size());
            items.forEach(item -> each.add(follow(item, name, budget)));
            return each;
        }
        Object property = property(value, name);
        if (NONE.equals(property)) {
            throw new FeelFailure("There is no property '" + name + "' of " + Texts.describe(value));
        }
        budget.hold(Heap.OBJECT);
        return property;
    }

    private static @Nullable Object property(Object value, String name) {
        return switch (value) {
            case LocalDate date -> ofDate(date, name);
            case LocalTime time -> ofTime(time, null, null, name);
            case ZonedTime time -> ofTime(time.time(), time.offset(), time.zone(), name);
            case LocalDateTime time -> ofDateTime(time, null, null, name);
            case ZonedDateTime time -> ofDateTime(time.toLocalDateTime(), time.getOffset(), time.getZone(), name);
            case Period months ->
                switch (name) {
                    case "years" -> months.getYears();
                    case "months" -> months.getMonths();
                    default -> NONE;
                };
            case Duration duration ->
                switch (name) {
                    case "days" -> duration.toDays();
                    case "hours" -> duration.toHoursPart();
                    case "minutes" -> duration.toMinutesPart();
                    case "seconds" -> duration.toSecondsPart();
                    default -> NONE;
                };
            case Range range ->
                switch (name) {
                    case "start" -> range.start();
                    case "end" -> range.end();
                    case "start included" -> range.startIncluded();
                    case "end included" -> range.endIncluded();
                    default -> NONE;
                };
            default -> NONE;
        };
    }

    private static @Nullable Object ofDateTime(
            LocalDateTime time, @Nullable ZoneOffset offset, @Nullable ZoneId zone, String name) {
        Object ofDate = ofDate(time.toLocalDate(), name);
        return NONE.equals(ofDate) ? ofTime(time.toLocalTime(), offset, zone, name) : ofDate;
    }

    private static Object ofDate(LocalDate date, String name) {
        return switch (name) {
            case "year" -> date.getYear();
            case "month" -> date.getMonthValue();
            case "day" -> date.getDayOfMonth();
            case "weekday" -> date.getDayOfWeek().getValue();
            default -> NONE;
        };
    }

    private static @Nullable Object ofTime(
            LocalTime time, @Nullable ZoneOffset offset, @Nullable ZoneId zone, String name) {
        return switch (name) {
            case "hour" -> time.getHour();
            case "minute" -> time.getMinute();
            case "second" -> time.getSecond();
            case "time offset" -> offset == null ? null : Duration.ofSeconds(offset.getTotalSeconds());
            case "timezone" -> zone == null || zone instanceof ZoneOffset ? null : zone.getId();
            default -> NONE;
        };
    }
}
