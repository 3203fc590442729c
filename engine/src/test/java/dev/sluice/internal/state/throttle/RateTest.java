package dev.sluice.internal.state.throttle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RateTest {
    @ParameterizedTest
    @CsvSource({
        "10/s, 10, 1000",
        "' 10 / S ', 10, 1000",
        "'600\u00a0per minute', 600, 60000",
        "600/m, 600, 60000",
        "5/10s, 5, 10000",
        "100 per 15 minutes, 100, 900000",
        "1000/day, 1000, 86400000",
        "3/PT1H, 3, 3600000"
    })
    void itIsReadAsPeopleWriteIt(String text, int count, long periodMillis) {
        assertThat(Rate.parse(text)).returns(count, Rate::count).returns(periodMillis, Rate::periodMillis);
    }

    @ParameterizedTest
    @CsvSource({
        "10, like 10/s",
        "'', like 10/s",
        "0.5/s, a whole number",
        "-1/s, a whole number",
        "99999999999/s, a whole number",
        "0/s, set concurrent to 0",
        "10/ms, from a second",
        "1/2y, to 366 days",
        "10/fortnight, is not a unit",
        "10/M, minutes or months"
    })
    void aRefusalSaysWhy(String text, String reason) {
        assertThatIllegalArgumentException().isThrownBy(() -> Rate.parse(text)).withMessageContaining(reason);
    }
}
