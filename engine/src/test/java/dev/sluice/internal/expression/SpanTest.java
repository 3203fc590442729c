package dev.sluice.internal.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpanTest {
    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            500ms                 | 0  | 0  | PT0.5S
            0s                    | 0  | 0  | PT0S
            1h30m                 | 0  | 0  | PT90M
            1H30M                 | 0  | 0  | PT90M
            1.5h                  | 0  | 0  | PT90M
            1 hour and 30 minutes | 0  | 0  | PT90M
            24 Hours              | 0  | 0  | PT24H
            5\u00a0days           | 0  | 5  | PT0S
            1.5 weeks             | 0  | 10 | PT12H
            1 month, 1 day        | 1  | 1  | PT0S
            1.5y                  | 18 | 0  | PT0S
            p1y2m1w1dt1h1m0,5s    | 14 | 8  | PT1H1M0.5S
            P1M                   | 1  | 0  | PT0S
            PT0.0001S             | 0  | 0  | PT0.001S
            """)
    void reads(String text, int months, int days, Duration time) {
        assertThat(Span.parse(text)).isEqualTo(new Span(months, days, time));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            5                        | bare number
            -5s                      | negative
            PT-1H                    | negative
            1M                       | minutes or months
            1d 1M                    | minutes or months
            1.5 months               | part of a month
            1,5h                     | write it like
            1h30                     | write it like
            1h 1h                    | twice
            5 dias                   | not a unit
            P                        | write it like
            P1DT                     | write it like
            99999999999999999999999s | too long
            """)
    void refusesWithTheReason(String text, String reason) {
        assertThatThrownBy(() -> Span.parse(text))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(reason);
    }

    @Test
    void daysAndMonthsFollowTheCalendar() {
        Instant beforeSummerTime = Instant.parse("2030-03-30T11:00:00Z");
        assertThat(Span.parse("1d").addTo(beforeSummerTime, BERLIN)).isEqualTo("2030-03-31T10:00:00Z");
        assertThat(Span.parse("24h").addTo(beforeSummerTime, BERLIN)).isEqualTo("2030-03-31T11:00:00Z");
        assertThat(Span.parse("1 month").times(2).addTo(Instant.parse("2030-01-31T00:00:00Z"), ZoneOffset.UTC))
                .isEqualTo("2030-03-31T00:00:00Z");
        assertThat(Span.parse("1 month").plus(Span.parse("1d1h")).toDuration())
                .isEqualTo(Duration.ofDays(31).plusHours(1));
    }

    @Test
    void anyTextGivesASpanThatGoesForwardOrAReason() {
        String[] parts = {
            "1",
            "0",
            "30",
            "999999999",
            ".",
            ",",
            " ",
            "-",
            "P",
            "T",
            "d",
            "h",
            "m",
            "M",
            "s",
            "ms",
            "w",
            "y",
            "month",
            "and",
            "\0",
            "٣"
        };
        Random random = new Random(1);
        int read = 0;
        for (int i = 0; i < 20_000; i++) {
            String text = random.ints(random.nextInt(7), 0, parts.length)
                    .mapToObj(part -> parts[part])
                    .collect(Collectors.joining());
            try {
                Span span = Span.parse(text);
                read++;
                assertThat(span.times(2).addTo(Instant.EPOCH, BERLIN).compareTo(Instant.EPOCH) > 0)
                        .as(text)
                        .isEqualTo(!span.isZero());
            } catch (IllegalArgumentException refused) {
                assertThat(refused).as(text).hasMessageContaining("is not a duration: ");
            } catch (ArithmeticException | DateTimeException overflow) {
                assertThat(text).contains("999999999");
            }
        }
        assertThat(read).isGreaterThan(100);
    }
}
