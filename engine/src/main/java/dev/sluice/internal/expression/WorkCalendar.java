package dev.sluice.internal.expression;

import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;

/** When a flow's business is open. Hours that run overnight belong to the day on which they begin. */
public final class WorkCalendar {
    /** No search goes further, which bounds its work whatever the duration. */
    public static final int MOST_YEARS = 100;

    /** An open moment, and the day whose hours it lies in. */
    private record Opening(LocalDate day, Instant time) {}

    private final ZoneId zone;
    private final Map<DayOfWeek, List<OpenHours>> week;
    private final NavigableSet<LocalDate> holidays;
    private final Duration openPerWeek;
    private final String fingerprint;

    /** {@code week} has at least one day, and each of its days has hours, in order and without overlap. */
    public WorkCalendar(ZoneId zone, Map<DayOfWeek, List<OpenHours>> week, Set<LocalDate> holidays) {
        this.zone = zone;
        this.week = new TreeMap<>(week);
        this.holidays = new TreeSet<>(holidays);
        this.openPerWeek = week.values().stream()
                .flatMap(List::stream)
                .map(OpenHours::length)
                .reduce(Duration.ZERO, Duration::plus);
        StringBuilder text = new StringBuilder(zone.getId());
        this.week.forEach((day, ranges) -> ranges.forEach(
                hours -> text.append("|" + day.getValue() + ":" + hours.opens() + "-" + hours.closes())));
        this.holidays.forEach(day -> text.append("|" + day));
        this.fingerprint = UUID.nameUUIDFromBytes(text.toString().getBytes(StandardCharsets.UTF_8))
                .toString();
    }

    /** Equal for calendars that say the same, however they are written. Timers store it, so it must never change. */
    public String fingerprint() {
        return fingerprint;
    }

    /**
     * Counts the open days, and then the open time, from {@code from} or, if that is closed, from the next opening.
     *
     * @throws DateTimeException if that takes more than {@link #MOST_YEARS}
     */
    Instant add(Instant from, int days, Duration time) {
        LocalDate lastDay = dayOf(from).plusYears(MOST_YEARS);
        Opening start = nextOpening(from, lastDay);
        Instant afterDays = days == 0 ? start.time : addDays(start, days, lastDay);
        return time.isZero() ? afterDays : addTime(afterDays, time, lastDay);
    }

    private Opening nextOpening(Instant from, LocalDate lastDay) {
        for (LocalDate day = dayOf(from).minusDays(1); ; day = next(day, lastDay)) {
            for (OpenHours hours : hoursOf(day)) {
                Instant start = later(from, at(day, hours.opens()));
                if (start.isBefore(at(day, hours.closes()))) {
                    return new Opening(day, start);
                }
            }
        }
    }

    private Instant addDays(Opening start, int days, LocalDate lastDay) {
        LocalDate day = start.day;
        for (long left = days; left > 0; ) {
            long weeks = Math.min((left - 1) / week.size(), weeksWithoutHoliday(day, lastDay));
            day = next(day.plusWeeks(weeks), lastDay);
            left -= weeks * week.size() + (hoursOf(day).isEmpty() ? 0 : 1);
        }
        return start.time
                .atZone(zone)
                .plusDays(ChronoUnit.DAYS.between(start.day, day))
                .toInstant();
    }

    private Instant addTime(Instant from, Duration time, LocalDate lastDay) {
        Duration left = time;
        LocalDate firstDay = dayOf(from);
        for (LocalDate day = firstDay.minusDays(1); ; day = next(day, lastDay)) {
            if (day.isAfter(firstDay) && left.compareTo(openPerWeek) > 0) {
                long weeks = Math.min(
                        left.minusNanos(1).dividedBy(openPerWeek),
                        Math.min(weeksWithoutHoliday(day, lastDay), weeksWithoutClockChange(day)));
                day = day.plusWeeks(weeks);
                left = left.minus(openPerWeek.multipliedBy(weeks));
            }
            for (OpenHours hours : hoursOf(day)) {
                Instant start = later(from, at(day, hours.opens()));
                Duration open = Duration.between(start, later(start, at(day, hours.closes())));
                if (left.compareTo(open) <= 0) {
                    return start.plus(left);
                }
                left = left.minus(open);
            }
        }
    }

    private long weeksWithoutHoliday(LocalDate from, LocalDate lastDay) {
        LocalDate holiday = holidays.ceiling(from);
        LocalDate end = holiday == null || holiday.isAfter(lastDay) ? lastDay : holiday;
        return ChronoUnit.WEEKS.between(from, end.minusDays(1));
    }

    /** With two days to spare on each side, for hours that run overnight. */
    private long weeksWithoutClockChange(LocalDate from) {
        ZoneOffsetTransition change = zone.getRules().nextTransition(at(from.minusDays(2), 0));
        return change == null
                ? Long.MAX_VALUE
                : Math.max(
                        0,
                        ChronoUnit.WEEKS.between(
                                from, dayOf(change.getInstant()).minusDays(2)));
    }

    private static LocalDate next(LocalDate day, LocalDate lastDay) {
        if (!day.isBefore(lastDay)) {
            throw new DateTimeException("More than " + MOST_YEARS + " years");
        }
        return day.plusDays(1);
    }

    private List<OpenHours> hoursOf(LocalDate day) {
        return holidays.contains(day) ? List.of() : week.getOrDefault(day.getDayOfWeek(), List.of());
    }

    /** As with cron, a time that a clock change skips comes as the clocks change, and a repeated one on its first pass. */
    private Instant at(LocalDate day, int minute) {
        LocalDateTime local = day.atStartOfDay().plusMinutes(minute);
        ZoneOffsetTransition change = zone.getRules().getTransition(local);
        return change != null && change.isGap()
                ? change.getInstant()
                : local.atZone(zone).toInstant();
    }

    private LocalDate dayOf(Instant time) {
        return LocalDate.ofInstant(time, zone);
    }

    private static Instant later(Instant one, Instant other) {
        return one.isAfter(other) ? one : other;
    }
}
