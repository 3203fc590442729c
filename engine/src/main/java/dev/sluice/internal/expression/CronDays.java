package dev.sluice.internal.expression;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.temporal.TemporalAdjusters;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The days that Quartz's additions to cron name: the last, the nearest weekday, and the n-th of a kind in its month. */
final class CronDays {
    private static final Pattern BEFORE_LAST = Pattern.compile("L(?:-(\\d{1,2}))?");
    private static final Pattern NEAREST_WEEKDAY = Pattern.compile("(L|\\d+)W");
    private static final Pattern IN_MONTH = Pattern.compile("(\\d+|[A-Z]{3})(?:L|#([1-5]))");

    private CronDays() {}

    /** Null if it is none of them. */
    static @Nullable Predicate<LocalDate> of(CronField field, String part) {
        return field == CronField.DAY ? ofMonth(part) : ofWeek(part);
    }

    private static @Nullable Predicate<LocalDate> ofMonth(String part) {
        Matcher last = BEFORE_LAST.matcher(part);
        if (last.matches()) {
            int before = last.group(1) == null ? 0 : Integer.parseInt(last.group(1));
            return date -> date.getDayOfMonth() == date.lengthOfMonth() - before;
        }
        Matcher nearest = NEAREST_WEEKDAY.matcher(part);
        if (!nearest.matches()) {
            return null;
        }
        if (nearest.group(1).equals("L")) {
            return date -> date.equals(nearestWeekday(date.withDayOfMonth(date.lengthOfMonth())));
        }
        int day = CronField.DAY.value(nearest.group(1));
        return date -> day <= date.lengthOfMonth() && date.equals(nearestWeekday(date.withDayOfMonth(day)));
    }

    private static @Nullable Predicate<LocalDate> ofWeek(String part) {
        Matcher inMonth = IN_MONTH.matcher(part);
        if (!inMonth.matches()) {
            return null;
        }
        DayOfWeek weekday = DayOfWeek.SUNDAY.plus(CronField.WEEKDAY.value(inMonth.group(1)));
        int which = inMonth.group(2) == null ? -1 : Integer.parseInt(inMonth.group(2));
        return date -> date.equals(date.with(TemporalAdjusters.dayOfWeekInMonth(which, weekday)));
    }

    /** It never leaves the month. */
    private static LocalDate nearestWeekday(LocalDate date) {
        return switch (date.getDayOfWeek()) {
            case SATURDAY -> date.plusDays(date.getDayOfMonth() == 1 ? 2 : -1);
            case SUNDAY -> date.plusDays(date.getDayOfMonth() == date.lengthOfMonth() ? -2 : 1);
            default -> date;
        };
    }
}
