package dev.sluice.internal.expression;

import static dev.sluice.internal.expression.FixedScope.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Limits;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EvaluateTest {
    private final FixedScope scope =
            FixedScope.of("{\"nul\": \"a\\u0000\", \"half\": \"\\ud800\", \"huge\": 1e999999999}");

    @Test
    void aNumberIsTheKeyOfItsPlainDigits() throws ExpressionException {
        assertThat(Evaluate.keys(value("= [42, 42.0, \"42\", 100, 0.50, 0.0]"), scope))
                .containsExactly("42", "100", "0.5", "0");
        assertThat(Evaluate.keys(value("a"), scope)).containsExactly("a");
        assertThat(Keys.of(1e21)).isEqualTo("1000000000000000000000");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            = missing | is null
            = ""      | empty
            = []      | empty list
            = [1, {}] | a map
            = true    | is true
            = nul     | U+0000
            = half    | surrogate
            = huge    | digits
            ééé       | NAME_BYTES
            """)
    void refusesWhatCannotBeAKey(String text, String reason) {
        assertThatThrownBy(() -> Evaluate.keys(value(text), scope.with(Limits.Name.NAME_BYTES, 5)))
                .isInstanceOf(ExpressionException.class)
                .hasMessageContaining(reason);
    }

    @Test
    void aWrongTypeFails() {
        assertThatThrownBy(() -> Evaluate.condition(value("= missing"), scope))
                .hasMessage("`= missing` failed: Expected true or false, but got null");
        assertThatThrownBy(() -> Evaluate.list(value("= 1"), scope)).hasMessageContaining("Expected a list");
        assertThatThrownBy(() -> Evaluate.object(value("= [1]"), scope)).hasMessageContaining("Expected a map");
        assertThatThrownBy(() -> Evaluate.text(value("= missing"), scope)).hasMessageContaining("Expected text");
        assertThatThrownBy(() -> Evaluate.duration(value("= 5"), scope)).hasMessageContaining("with a unit");
        assertThatThrownBy(() -> Evaluate.duration(value("= duration(\"-PT1H\")"), scope))
                .hasMessageContaining("negative");
    }

    @Test
    void aDurationMayBeTextOrFeel() throws ExpressionException {
        assertThat(Evaluate.duration(value("= \"5 \" + \"days\""), scope))
                .isEqualTo(Evaluate.duration(value("= duration(\"P5D\")"), scope))
                .isEqualTo(Evaluate.duration(value("5d"), scope))
                .isEqualTo(new Span(0, 5, Duration.ZERO));
    }

    @ParameterizedTest
    @CsvSource({
        "2030-07-01, 2030-06-30T22:00:00Z",
        "2030-07-01T09:00, 2030-07-01T07:00:00Z",
        "2030-07-01 09:00:30, 2030-07-01T07:00:30Z",
        "2030-07-01t09:00z, 2030-07-01T09:00:00Z",
        "2030-07-01T09:00:00-0330, 2030-07-01T12:30:00Z",
        "2030-07-01T09:00+01:00[Europe/Lisbon], 2030-07-01T08:00:00Z",
        "2030-07-01T09:00:00.0001Z, 2030-07-01T09:00:00.001Z",
        "= today(), 2030-01-30T23:00:00Z",
        "= now(), 2030-01-31T09:00:00Z"
    })
    void aTimeWithoutAnOffsetIsInTheScopesZone(String text, Instant expected) throws ExpressionException {
        assertThat(Evaluate.instant(value(text), scope.in("Europe/Berlin"))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"2030-02-30, FEBRUARY 30", "01/02/2030, write it like", "+10000-01-02, DUE_YEAR"})
    void refusesWhatIsNoDueTime(String text, String reason) {
        assertThatThrownBy(() -> Evaluate.instant(value(text), scope))
                .isInstanceOf(ExpressionException.class)
                .hasMessageContaining(reason);
    }
}
