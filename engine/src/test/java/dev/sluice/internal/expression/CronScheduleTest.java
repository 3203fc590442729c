package dev.sluice.internal.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CronScheduleTest {
    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            30 2 * * *        | 2030-03-30T02:00:00Z | 2030-03-31T01:00:00Z | 2030-04-01T00:30:00Z
            30 2 * * *        | 2030-10-26T02:00:00Z | 2030-10-27T00:30:00Z | 2030-10-28T01:30:00Z
            30 2 * * *        | 2030-10-27T01:10:00Z | 2030-10-28T01:30:00Z | 2030-10-29T01:30:00Z
            0 22-2/2 * * *    | 2030-01-01T22:00:00Z | 2030-01-01T23:00:00Z | 2030-01-02T01:00:00Z
            @daily            | 2030-01-01T12:00:00Z | 2030-01-01T23:00:00Z | 2030-01-02T23:00:00Z
            * * * * *         | 2030-01-01T00:00:59.999Z | 2030-01-01T00:01:00Z | 2030-01-01T00:02:00Z
            0 9 * jan mon-fri | 2030-01-04T08:00:00Z | 2030-01-07T08:00:00Z | 2030-01-08T08:00:00Z
            0 0 29 2 *        | 2096-03-01T00:00:00Z | 2104-02-28T23:00:00Z | 2108-02-28T23:00:00Z
            """)
    void ticksOnceForEachLocalTime(String cron, Instant from, Instant first, Instant second) {
        Schedule schedule = CronSchedule.parse(cron, BERLIN);
        assertThat(schedule.nextAfter(from)).isEqualTo(first);
        assertThat(schedule.nextAfter(first)).isEqualTo(second);
    }

    /** January 2030 begins on a Tuesday. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 9 * * 0       | 6 13 20 27
            0 9 * * 7       | 6 13 20 27
            0 9 * * SUN     | 6 13 20 27
            0 9 * * 5-7     | 4 5 6 11
            0 9 * * SAT-SUN | 5 6 12 13
            0 9 * * SUN-TUE | 1 6 7 8
            0 9 * * 0-6     | 1 2 3 4
            0 9 * * 1,3     | 2 7 9 14
            0 9 * * */2     | 1 3 5 6
            0 9 10 * MON    | 7 10 14 21
            0 9 */10 * *    | 1 11 21 31
            0 9 31 * *      | 31 31 31 31
            0 9 L * *       | 31 28 31 30
            0 9 L-2 * *     | 29 26 29 28
            0 9 1,L * ?     | 1 31 1 28
            0 9 LW * *      | 31 28 29 30
            0 9 5W * *      | 4 5 5 5
            0 9 1W 6 *      | 3 2 1 1
            0 9 ? * 5#2     | 11 8 8 12
            0 9 * * FRIL    | 25 22 29 26
            0 9 * * FRI-MON | 4 5 6 7
            0 9 30-2 * *    | 1 2 30 31
            0 9 29 2 *      | 29 29 29 29
            @weekly         | 6 13 20 27
            """)
    void picksTheDaysThatCronDoes(String cron, String days) {
        Schedule schedule = CronSchedule.parse(cron, ZoneOffset.UTC);
        assertThat(Stream.iterate(Instant.parse("2030-01-01T00:00:00Z"), schedule::nextAfter)
                        .skip(1)
                        .limit(4)
                        .map(tick -> "" + tick.atZone(ZoneOffset.UTC).getDayOfMonth())
                        .collect(Collectors.joining(" ")))
                .isEqualTo(days);
    }

    @ParameterizedTest
    @CsvSource({
        "0 0 30 2 *, never fires",
        "0 0 0 * * *, five fields",
        "@reboot, five fields",
        "0 9 * * L, day of week",
        "0 9 * * 5#6, day of week",
        "0 9 L-31 * *, never fires",
        "61 * * * *, 61",
        "*/0 * * * *, not a cron",
        "a b c d e, not a cron"
    })
    void refuses(String cron, String reason) {
        assertThatThrownBy(() -> CronSchedule.parse(cron, BERLIN))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(reason);
    }

    @ParameterizedTest
    @CsvSource({
        "0 9 L * *, true",
        "@daily, true",
        "0 22-2 * * *, true",
        "0 9 ? * MON, true",
        "0 9 * * SAT-SUN, false",
        "*/5 9-17 1 JAN *, false"
    })
    void knowsWhatTheFirstReleaseCannotRead(String cron, boolean isNew) {
        assertThat(CronSchedule.parse(cron, BERLIN).usesNewForm()).isEqualTo(isNew);
    }
}
