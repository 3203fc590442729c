package dev.sluice.internal.expression.feel.function;

import dev.sluice.internal.expression.feel.value.Temporals;
import dev.sluice.internal.expression.feel.value.ZonedTime;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.TextStyle;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAdjusters;
import java.util.List;
import java.util.Locale;

/** Functions on dates, times and durations. */
final class TimeFunctions {
    static final List<Builtin> ALL = List.of(
            timed("now()", in -> in.host().now()),
            timed("today()", in -> in.host().now().toLocalDate()),
            timed("date(from)", in -> in.single(0) instanceof String text ? Temporals.date(text) : dateOf(in, 0)),
            timed(
                    "date(year, month, day)",
                    in -> LocalDate.of((int) in.whole(0), (int) in.whole(1), (int) in.whole(2))),
            timed("time(from)", TimeFunctions::time),
            timed("time(hour, minute, second, offset?)", TimeFunctions::timeOfParts),
            timed("date and time(from)", in -> Temporals.dateTime(in.text(0))),
            timed("date and time(date, time)", TimeFunctions::dateTime),
            timed("duration(from)", in -> Temporals.duration(in.text(0))),
            timed(
                    "years and months duration(from, to)",
                    in -> Period.between(dateOf(in, 0), dateOf(in, 1))
                            .withDays(0)
                            .normalized()),
            timed("day of year(date)", in -> dateOf(in, 0).getDayOfYear()),
            timed(
                    "day of week(date)",
                    in -> dateOf(in, 0).getDayOfWeek().getDisplayName(TextStyle.FULL, Locale.ENGLISH)),
            timed("month of year(date)", in -> dateOf(in, 0).getMonth().getDisplayName(TextStyle.FULL, Locale.ENGLISH)),
            timed("week of year(date)", in -> dateOf(in, 0).get(IsoFields.WEEK_OF_WEEK_BASED_YEAR)),
            timed("last day of month(date)", in -> dateOf(in, 0).with(TemporalAdjusters.lastDayOfMonth())));

    private TimeFunctions() {}

    private static Builtin timed(String signature, Builtin.Body body) {
        return new Builtin(signature, in -> {
            in.budget().steps(Temporals.STEPS);
            return body.apply(in);
        });
    }

    private static LocalDate dateOf(Arguments in, int place) {
        return switch (in.single(place)) {
            case LocalDate date -> date;
            case LocalDateTime time -> time.toLocalDate();
            case ZonedDateTime time -> time.toLocalDate();
            case null, default -> throw in.expected("a date", in.get(place));
        };
    }

    private static Object time(Arguments in) {
        return switch (in.single(0)) {
            case String text -> Temporals.time(text);
            case LocalTime time -> time;
            case ZonedTime time -> time;
            case LocalDateTime time -> time.toLocalTime();
            case ZonedDateTime time -> new ZonedTime(time.toLocalTime(), time.getOffset(), time.getZone());
            case LocalDate date -> ZonedTime.of(LocalTime.MIDNIGHT, ZoneOffset.UTC);
            case null, default -> throw in.expected("text or a time", in.get(0));
        };
    }

    private static Object timeOfParts(Arguments in) {
        int nanos = in.number(2).remainder(BigDecimal.ONE).movePointRight(9).intValue();
        LocalTime time = LocalTime.of((int) in.whole(0), (int) in.whole(1), (int) in.whole(2), nanos);
        if (in.get(3) == null) {
            return time;
        }
        Duration offset = in.as(in.single(3), Duration.class, "a duration as the offset");
        return ZonedTime.of(time, ZoneOffset.ofTotalSeconds(Math.toIntExact(offset.toSeconds())));
    }

    /** With the name of a zone in place of a time, places a date and time there. */
    private static Object dateTime(Arguments in) {
        return switch (in.single(1)) {
            case LocalTime time -> dateOf(in, 0).atTime(time);
            case ZonedTime time -> dateOf(in, 0).atTime(time.time()).atZone(time.zone());
            case String zone when in.single(0) instanceof LocalDateTime local -> local.atZone(ZoneId.of(zone));
            case String zone
            when in.single(0) instanceof ZonedDateTime zoned -> zoned.withZoneSameInstant(ZoneId.of(zone));
            case null, default -> throw in.expected("a time", in.get(1));
        };
    }
}
