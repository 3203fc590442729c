package dev.sluice.internal.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.expression.Span;
import dev.sluice.internal.expression.Timekeeping;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkingTimeTest {
    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");
    private static final long QUARTER = Duration.ofMinutes(15).toMillis();

    private static Timekeeping timekeeping(String zone, String calendar) {
        return FlowText.READER
                .read("timeZone: " + zone + "\ncalendar: {" + calendar + "}\n" + FlowText.steps("a: {type: end}"), "f")
                .timekeeping();
    }

    /** January 4, 2027 is a Monday. The clocks go forward on March 28, and back on October 31. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            hours: 09:00-17:00                          | 01-04T15:00 | 4 working hours               | 01-05T11:00
            hours: 09:00-17:00                          | 01-04T13:00 | 4 working hours               | 01-04T17:00
            hours: 09:00-17:00                          | 01-08T17:00 | 0 working hours               | 01-11T09:00
            hours: 09:00-17:00                          | 01-07T15:30 | 2 working days                | 01-11T15:30
            hours: 09:00-17:00                          | 01-09T15:30 | 2 working days                | 01-13T09:00
            hours: 09:00-17:00                          | 01-04T06:00 | 1 Business Day                | 01-05T09:00
            hours: 9 – 17                               | 01-04T15:00 | 1 working day 2.5 working hrs | 01-06T09:30
            hours: 09:00-17:00, holidays: [2027-01-05]  | 01-04T16:00 | 1 working day                 | 01-06T16:00
            hours: "13:00-17:00, 09:00-12:00"           | 01-04T11:30 | 90 working minutes            | 01-04T14:00
            hours: {thu: 09:00-17:00, fri: 09:00-13:00} | 01-07T15:00 | 1 working day                 | 01-08T15:00
            hours: 22:00-06:00                          | 01-09T02:00 | 5 working hours               | 01-11T23:00
            hours: 22:00-06:00                          | 01-09T02:00 | 1 working day                 | 01-12T02:00
            hours: 22:00-06:00, holidays: [2027-01-05]  | 01-05T05:00 | 2 working hours               | 01-06T23:00
            days: [sat], hours: 22:00-06:00             | 03-27T22:00 | 7 working hours               | 03-28T06:00
            days: [sat], hours: 22:00-06:00             | 10-30T22:00 | 9 working hours               | 10-31T06:00
            hours: 09:00-17:00                          | 03-26T10:00 | 1 working day                 | 03-29T10:00
            days: [sun], hours: 02:30-04:00             | 03-27T10:00 | 0 working hours               | 03-28T03:00
            holidays: [2027-03-01, 2027-03-06]          | 01-04T10:00 | 200 working days              | 10-12T10:00
            """)
    void itCountsOnlyOpenTime(String calendar, String from, String duration, String due) {
        long start =
                LocalDateTime.parse("2027-" + from).atZone(BERLIN).toInstant().toEpochMilli();

        long end = timekeeping("Europe/Berlin", calendar).add(Span.parseAny(duration), start);

        assertThat(LocalDateTime.ofInstant(Instant.ofEpochMilli(end), BERLIN)).isEqualTo("2027-" + due);
    }

    @Test
    void itAgreesWithCountingQuarterHoursOneByOne() {
        Random random = new Random(1);
        for (int round = 0; round < 150; round++) {
            ZoneId zone = ZoneId.of(List.of("Europe/Berlin", "America/Santiago", "Australia/Lord_Howe", "UTC")
                    .get(round % 4));
            List<DayOfWeek> days =
                    random.ints(4, 1, 8).distinct().mapToObj(DayOfWeek::of).toList();
            List<LocalDate> holidays = random.ints(random.nextInt(12), 0, 500)
                    .mapToObj(LocalDate.of(2027, 1, 1)::plusDays)
                    .toList();
            // Clocks change between 23:00 and 3:00, where an end of a range would have two readings.
            int opens = 4 + random.nextInt(19);
            int closes = (opens - 4 + 1 + random.nextInt(18)) % 19 + 4;
            Timekeeping calendar = timekeeping(
                    zone.getId(),
                    "days: %s, hours: %02d:00-%02d:00, holidays: %s"
                            .formatted(
                                    days.stream()
                                            .map(day ->
                                                    day.name().substring(0, 3).toLowerCase(Locale.ROOT))
                                            .toList(),
                                    opens,
                                    closes,
                                    holidays));
            Predicate<LocalDate> isWorked = day -> days.contains(day.getDayOfWeek()) && !holidays.contains(day);
            LongPredicate isOpen = time -> {
                LocalDateTime shifted = LocalDateTime.ofInstant(Instant.ofEpochMilli(time), zone)
                        .minusHours(opens);
                return isWorked.test(shifted.toLocalDate()) && shifted.getHour() < Math.floorMod(closes - opens, 24);
            };
            long from = Instant.parse("2027-01-01T00:00:00Z").toEpochMilli() + QUARTER * random.nextInt(30_000);
            int count = 1 + random.nextInt(random.nextBoolean() ? 10 : 150);
            Supplier<LongStream> open =
                    () -> LongStream.iterate(from, time -> time + QUARTER).filter(isOpen);
            var opening =
                    Instant.ofEpochMilli(open.get().findFirst().orElseThrow()).atZone(zone);
            LocalDate shift = opening.toLocalDateTime().minusHours(opens).toLocalDate();
            int daysLater = IntStream.iterate(1, n -> n + 1)
                    .filter(n -> isWorked.test(shift.plusDays(n)))
                    .skip(count - 1)
                    .findFirst()
                    .orElseThrow();

            assertThat(calendar.add(Span.parseAny(count + " working hours"), from))
                    .as("hours in round %d", round)
                    .isEqualTo(open.get().skip(4L * count - 1).findFirst().orElseThrow() + QUARTER);
            assertThat(calendar.add(Span.parseAny(count + " working days"), from))
                    .as("days in round %d", round)
                    .isEqualTo(opening.plusDays(daysLater).toInstant().toEpochMilli());
        }
    }

    @Test
    void aCalendarThatIsWrittenOtherwiseIsTheSame() {
        assertThat(timekeeping("UTC", "days: [tue, mon], hours: 9-17, holidays: [2027-02-01, 2027-01-04]")
                        .calendarText())
                .isEqualTo(timekeeping(
                                "UTC",
                                "hours: {mon: 09:00-17:00, tue: 09:00-17:00}, holidays: [2027-01-04, 2027-02-01]")
                        .calendarText())
                .isNotEqualTo(timekeeping("UTC", "days: [tue, mon], hours: 9-17, holidays: [2027-02-01]")
                        .calendarText());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            days: []                                    | /calendar             | never open
            hours: {}                                   | /calendar             | never open
            hours: 09:00-09:00                          | /calendar/hours       | never open
            hours: 9-5                                  | /calendar/hours       | 24-hour clock
            hours: 9am-5pm                              | /calendar/hours       | such as 09:00-17:00
            hours: 09:00-25:00                          | /calendar/hours       | such as 09:00-17:00
            hours: "09:00-13:00, 12:00-17:00"           | /calendar/hours       | overlap on mon
            hours: {sun: 22:00-10:00, mon: 09:00-17:00} | /calendar/hours       | overlap on mon
            days: [mon], hours: {tue: 09:00-17:00}      | /calendar/days        | cannot stand beside
            days: [monday]                              | /calendar/days/0      | mon, tue
            holidays: [2027-02-30]                      | /calendar/holidays/0  | not a date
            """)
    void aWrongCalendarIsRefused(String calendar, String path, String message) {
        FlowText.assertOneProblem("calendar: {" + calendar + "}\n" + FlowText.steps("a: {type: end}"), path, message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            name: x      | type: timer, after: 2 working days                      | after       | needs a "calendar"
            calendar: {} | type: timer, after: 1.5 working days                    | after       | whole days
            calendar: {} | type: timer, after: 1 working week                      | after       | whole days
            calendar: {} | type: timer, after: 1 working day 4 hours               | after       | all its parts
            calendar: {} | type: timer, after: 2000000000 working days             | after       | within 100 years
            calendar: {} | type: timer, after: 999999999999 working hours          | after       | within 100 years
            calendar: {} | type: task, handler: h, timeLimit: 1 working hour       | timeLimit   | can stand only
            calendar: {} | type: task, handler: h, retry: {delay: 1 working hour}  | retry/delay | "delays"
            """)
    void aWrongWorkingDurationIsRefused(String head, String step, String field, String message) {
        FlowText.assertOneProblem(
                head + "\n" + FlowText.steps("a: {next: z, " + step + "}"), "/steps/a/" + field, message);
    }
}
