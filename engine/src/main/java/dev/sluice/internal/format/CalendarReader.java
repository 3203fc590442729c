package dev.sluice.internal.format;

import dev.sluice.internal.expression.OpenHours;
import dev.sluice.internal.expression.Wording;
import dev.sluice.internal.expression.WorkCalendar;
import dev.sluice.internal.format.document.Place;
import dev.sluice.internal.format.field.Fields;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeParseException;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the {@code calendar} of a flow. Where it is wrong it reports that and fills in something. */
final class CalendarReader {
    private static final List<String> DAYS = List.of("mon", "tue", "wed", "thu", "fri", "sat", "sun");
    private static final List<String> USUAL_DAYS = DAYS.subList(0, 5);
    private static final List<OpenHours> ALL_DAY = List.of(new OpenHours(0, OpenHours.DAY));

    private CalendarReader() {}

    static @Nullable WorkCalendar read(Place calendar, ZoneId zone) {
        if (!calendar.exists()) {
            return null;
        }
        Map<DayOfWeek, List<OpenHours>> week = week(calendar);
        checkOverlaps(week, calendar.at("hours"));
        return new WorkCalendar(
                zone, week.isEmpty() ? Map.of(DayOfWeek.MONDAY, ALL_DAY) : week, holidays(calendar.at("holidays")));
    }

    private static Map<DayOfWeek, List<OpenHours>> week(Place calendar) {
        Place hours = calendar.at("hours");
        Map<String, List<OpenHours>> byName = new HashMap<>();
        if (hours.node().isObject()) {
            Fields.forbid(calendar, "cannot stand beside \"hours\" by day, which name the open days", "days");
            hours.fields().forEach(day -> byName.put(day.name(), ranges(day)));
        } else {
            List<OpenHours> ranges = ranges(hours);
            List<String> days = calendar.at("days").node().isArray()
                    ? calendar.at("days").items().stream()
                            .map(day -> day.textOr(""))
                            .toList()
                    : USUAL_DAYS;
            days.forEach(day -> byName.put(day, ranges));
        }
        if (byName.isEmpty()) {
            calendar.refuse("This calendar is never open: it has no day");
        }
        Map<DayOfWeek, List<OpenHours>> week = new EnumMap<>(DayOfWeek.class);
        byName.forEach((name, ranges) -> {
            if (DAYS.contains(name)) {
                week.put(DayOfWeek.of(DAYS.indexOf(name) + 1), ranges);
            }
        });
        return week;
    }

    private static List<OpenHours> ranges(Place hours) {
        try {
            return OpenHours.parse(hours.textOr("00:00-24:00"));
        } catch (IllegalArgumentException e) {
            hours.cannotRead(String.valueOf(e.getMessage()));
            return List.of(new OpenHours(OpenHours.DAY - 1, OpenHours.DAY));
        }
    }

    /** Time in two ranges would count twice. */
    private static void checkOverlaps(Map<DayOfWeek, List<OpenHours>> week, Place hours) {
        for (Map.Entry<DayOfWeek, List<OpenHours>> day : week.entrySet()) {
            List<OpenHours> dayBefore = week.get(day.getKey().minus(1));
            int closed = dayBefore == null ? 0 : dayBefore.getLast().closes() - OpenHours.DAY;
            for (OpenHours range : day.getValue()) {
                if (range.opens() < closed) {
                    hours.refuse("Two ranges of hours overlap on "
                            + DAYS.get(day.getKey().getValue() - 1));
                    return;
                }
                closed = range.closes();
            }
        }
    }

    private static Set<LocalDate> holidays(Place list) {
        Set<LocalDate> holidays = new HashSet<>();
        for (Place holiday : list.items()) {
            String text = holiday.text();
            try {
                if (text != null) {
                    holidays.add(LocalDate.parse(text.strip()));
                }
            } catch (DateTimeParseException e) {
                holiday.cannotRead(Wording.quote(holiday.textOr("")) + " is not a date such as 2030-01-31");
            }
        }
        return holidays;
    }
}
