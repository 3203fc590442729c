package dev.sluice.kikwi;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.internal.json.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The parts of the format that no sample file uses. */
class FormatBehaviourTest extends OnBench {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "A"    | COMPLETED text
            "a"    | COMPLETED other
            true   | COMPLETED truth
            7      | COMPLETED whole
            1.50   | COMPLETED decimal
            "null" | COMPLETED word
            null   | a
            """)
    void aGatewayComparesTextAndNeverDefaultsOnNull(String json, String outcome) {
        sketch("""
                a if + providerType: VARIABLE, providerVariable: the answer, outgoing: [{isDefault: true, targetNodeId: other},
                 {expectedAnswer: A, targetNodeId: text}, {expectedAnswer: "true", targetNodeId: truth}, {expectedAnswer: "7", targetNodeId: whole},
                 {expectedAnswer: "1.50", targetNodeId: decimal}, {expectedAnswer: "null", targetNodeId: word}];
                other end; text end; truth end; whole end; decimal end; word end""");
        assertThat(bench.where(bench.start(Json.parseObject("{\"the answer\": " + json + "}"))))
                .isEqualTo(outcome);
    }

    @ParameterizedTest
    @CsvSource({"PT90M, PT90M", "p1dt0.5s, PT24H0.5S", "2030-01-01T02:00:00Z, PT2H"})
    void aProvidedTimeIsADurationOrAnInstant(String provided, Duration due) {
        sketch(
                "a timer z + providerType: VARIABLE, providerVariable: due, boundaryEventIds: [t]; t timeout z + providerType: BEAN, providerBean: deadline; z end");
        bench.on("deadline", task -> provided);
        assertThat(bench.timers(bench.start(Map.of("due", provided)))).containsExactly(due, due);
    }

    @Test
    void fixedDatesFireOnlyIfAheadAndWithinTheCap() {
        sketch("""
                a wait z + boundaryEventIds: [r]; z end; b task z; r repeat b + schedulePolicy: {type: FIXED_DATES, maxOccurrences: 2, fixedDates:
                 ['2029-01-01T00:00:00Z', '2030-01-03T00:00:00Z', '2030-01-02T00:00:00Z', '2030-01-04T00:00:00Z', '2030-01-05T00:00:00Z']}""");
        bench.start(NONE);
        List<Integer> firings = new ArrayList<>();
        for (int day = 0; day < 5; day++) {
            bench.advance(DAY);
            firings.add(bench.calls.size());
        }
        assertThat(firings).containsExactly(0, 1, 2, 2, 2);
    }

    @Test
    void theJoinContinuesWhenEveryBranchHasEnded() {
        sketch("a split b c + targetJoinId: j; b task z; c task z; j join after; after wait z; z end");
        assertThat(bench.where(bench.start(NONE))).isEqualTo("after");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a b", "in", "a`b", "q\"\\n\\", "é\n\t#: {", "= 1", "item", "\\u0041"})
    void anyTextCanBeANameOrAPartOfAKey(String text) {
        ObjectNode process = Sketch.tree("a catcher + catchType: GROUP, providerType: VARIABLE");
        process.withObject("/flowNodes/a").put("providerVariable", text).put("keyPrefix", text);
        bench = new Bench(List.of(Sketch.file(process)));
        assertThat(bench.keys(bench.start(Map.of(text, List.of(1, "x")))))
                .containsExactlyInAnyOrder(text + "1", text + "x");
    }
}
