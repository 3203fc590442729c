package dev.sluice.internal.expression;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A five-field cron expression. Ticks are found on the wall clock, and only then placed in the zone. */
public final class CronSchedule implements Schedule {
    private static final int MAX_LENGTH = 500;

    /** The rarest day, a given weekday on 29 February, comes at least this often. */
    private static final int MOST_YEARS_BETWEEN_TICKS = 40;

    private static final Map<String, String> NICKNAMES = Map.of(
            "@YEARLY", "0 0 1 1 *",
            "@ANNUALLY", "0 0 1 1 *",
            "@MONTHLY", "0 0 1 * *",
            "@WEEKLY", "0 0 * * 0",
            "@DAILY", "0 0 * * *",
            "@MIDNIGHT", "0 0 * * *",
            "@HOURLY", "0 * * * *");

    private final long minutes;
    private final long hours;
    private final long months;
    private final Predicate<LocalDate> days;
    private final ZoneId zone;
    private final String text;
    private boolean usesNewForm;

    private CronSchedule(String cron, ZoneId zone) {
        this.usesNewForm = NICKNAMES.containsKey(cron);
        String[] fields = NICKNAMES.getOrDefault(cron, cron).split("\\s+", -1);
        if (fields.length != 5 || cron.length() > MAX_LENGTH) {
            throw new IllegalArgumentException(
                    "it needs five fields: minute, hour, day of month, month and day of week, or a name such as @daily");
        }
        this.minutes = values(CronField.MINUTE, fields[0]);
        this.hours = values(CronField.HOUR, fields[1]);
        this.months = values(CronField.MONTH, fields[3]);
        Predicate<LocalDate> ofMonth = days(CronField.DAY, fields[2]);
        Predicate<LocalDate> ofWeek = days(CronField.WEEKDAY, fields[4]);
        this.days = isAny(fields[2]) || isAny(fields[4]) ? ofMonth.and(ofWeek) : ofMonth.or(ofWeek);
        this.zone = zone;
        this.text = String.join(" ", fields) + " " + zone.getId();
    }

    /** Throws {@link IllegalArgumentException}, with the reason, for one that is malformed or never fires. */
    public static CronSchedule parse(String cron, ZoneId zone) {
        try {
            CronSchedule schedule = new CronSchedule(cron.strip().toUpperCase(Locale.ROOT), zone);
            schedule.nextAfter(Instant.EPOCH);
            return schedule;
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new IllegalArgumentException(
                    Wording.quote(cron) + " is not a cron schedule: "
                            + Wording.shorten(String.valueOf(e.getMessage()), 200),
                    e);
        }
    }

    /** Whether release 0.1.0 would refuse it. */
    public boolean usesNewForm() {
        return usesNewForm;
    }

    private static boolean isAny(String field) {
        return field.equals("*") || field.equals("?") || field.equals("*/1");
    }

    private long values(CronField field, String list) {
        long bits = 0;
        for (String part : list.split(",", -1)) {
            bits |= field.values(part);
            usesNewForm |= field.isNewForm(part);
        }
        return bits;
    }

    private Predicate<LocalDate> days(CronField field, String list) {
        Predicate<LocalDate> any = date -> false;
        for (String part : list.split(",", -1)) {
            Predicate<LocalDate> special = list.equals("?") ? date -> true : CronDays.of(field, part);
            usesNewForm |= special != null;
            long bits = special == null ? values(field, part) : 0;
            any = any.or(
                    special != null
                            ? special
                            : date -> has(
                                    bits,
                                    field == CronField.DAY
                                            ? date.getDayOfMonth()
                                            : date.getDayOfWeek().getValue() % 7));
        }
        return any;
    }

    private static boolean has(long bits, int value) {
        return (bits & (1L << value)) != 0;
    }

    @Override
    public Instant nextAfter(Instant time) {
        LocalDateTime wall = LocalDateTime.ofInstant(time, zone).truncatedTo(ChronoUnit.MINUTES);
        Instant tick;
        do {
            wall = firstFrom(wall.plusMinutes(1));
            tick = place(wall);
        } while (!tick.isAfter(time));
        return tick;
    }

    private LocalDateTime firstFrom(LocalDateTime from) {
        LocalDateTime wall = from;
        while (wall.getYear() <= from.getYear() + MOST_YEARS_BETWEEN_TICKS) {
            if (!has(months, wall.getMonthValue())) {
                wall = wall.toLocalDate().withDayOfMonth(1).plusMonths(1).atStartOfDay();
            } else if (!days.test(wall.toLocalDate())) {
                wall = wall.toLocalDate().plusDays(1).atStartOfDay();
            } else if (!has(hours, wall.getHour())) {
                wall = wall.withMinute(0).plusHours(1);
            } else if (!has(minutes, wall.getMinute())) {
                wall = wall.plusMinutes(1);
            } else {
                return wall;
            }
        }
        throw new DateTimeException("it never fires");
    }

    /** A skipped time ticks as the clocks change, and a repeated one on its first pass. */
    private Instant place(LocalDateTime wall) {
        ZoneOffsetTransition change = zone.getRules().getTransition(wall);
        return change != null && change.isGap()
                ? change.getInstant()
                : wall.atZone(zone).toInstant();
    }

    @Override
    public String text() {
        return text;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CronSchedule schedule && text.equals(schedule.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }
}
