package dev.sluice.kikwi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.InvalidFlowException;
import dev.sluice.Limits;
import dev.sluice.Problem;
import dev.sluice.internal.format.FlowReader;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ImportPropertiesTest {
    private static final int RUNS = Integer.getInteger("sluice.runs", 1_000);
    private static final List<String> IDS = List.of("a", "b", "c", "d", "e", "f", "g");
    private static final List<String> NODES = List.of(
            "task @ + boundaryEventIds: [x, r], retryPolicy: {strategy: LINEAR, maxRetries: 2, intervals: [PT1S]}",
            "wait @ + boundaryEventIds: [t, r], layout: {x: 1, y: 2}",
            "wait @",
            "if + providerType: BEAN, providerBean: b, outgoing: [{expectedAnswer: A, targetNodeId: @}, {isDefault: true, targetNodeId: @}]",
            "split @ @ + targetJoinId: @",
            "join @",
            "end",
            "timer @ + providerType: VARIABLE, providerVariable: v",
            "catcher @ + catchType: GROUP, providerType: TEMPLATE, correlationTemplates: [{keySegments: [{type: VARIABLE, value: v}]}]",
            "thrower @ + providerType: VARIABLE, providerVariable: v, keyPrefix: p",
            "call @ + calledElement: c, collectionVariable: l, elementVariable: i");
    private static final String BOUNDARIES =
            "; x error @; t timeout @ + providerType: BEAN, providerBean: b; r repeat @ + schedulePolicy: {type: FIXED_DATES, fixedDates: ['2030-01-01T00:00:00Z']}";
    private static final List<String> JUNK = List.of(
            "null",
            "[]",
            "{}",
            "[null]",
            "[{}]",
            "[1]",
            "true",
            "-1",
            "1e300",
            "''",
            "' '",
            "'= 1 +'",
            "'a`b\"\\'",
            "\"\\0\"",
            "in",
            "a",
            "x",
            "BEAN",
            "STATIC",
            "RATE_DURATION",
            "PT0S",
            "P999999999999D",
            "BOUNDARY_INTERRUPTIVE_CATCH_EVENT",
            "DEFAULT_START_EVENT");

    private final Random random = new Random(Long.getLong("sluice.seed", 1));

    @Test
    void anyGraphImportsUnlessItHasAForbiddenLoop() {
        int imported = 0;
        for (int run = 0; run < RUNS; run++) {
            JsonNode process = anyProcess();
            List<Problem> problems = problems(process);
            assertThat(problems)
                    .as("%s", process)
                    .allMatch(problem -> problem.message().contains("loop")
                            || problem.message().contains("comes back"));
            imported += problems.isEmpty() ? 1 : 0;
        }
        assertThat(imported).isGreaterThan(RUNS / 2);
    }

    @Test
    void anyJsonGivesAFlowOrLocatedProblems() {
        for (int run = 0; run < RUNS; run++) {
            JsonNode process = anyProcess();
            for (int edit = 0; edit < 3; edit++) {
                ObjectNode target = pick(objects(process));
                target.set(pick(target.propertyStream().toList()).getKey(), Sketch.parse(pick(JUNK)));
            }
            assertThatCode(() -> assertThat(problems(process)).allMatch(problem -> problem.line() > 0))
                    .as("%s", process)
                    .doesNotThrowAnyException();
        }
    }

    private static List<Problem> problems(JsonNode process) {
        String yaml;
        try {
            yaml = KikwiImporter.convert(Sketch.file(process)).yaml();
        } catch (InvalidFlowException e) {
            return e.problems();
        }
        assertThat(new FlowReader(Limits.defaults()).problems(Sketch.parse(yaml)))
                .isEmpty();
        return List.of();
    }

    private JsonNode anyProcess() {
        String nodes = IDS.stream().map(id -> id + " " + pick(NODES)).collect(Collectors.joining("; ")) + BOUNDARIES;
        return Sketch.tree(Pattern.compile("@").matcher(nodes).replaceAll(target -> pick(IDS)));
    }

    private static List<ObjectNode> objects(JsonNode node) {
        Stream<ObjectNode> own =
                node instanceof ObjectNode object && !object.isEmpty() ? Stream.of(object) : Stream.empty();
        return Stream.concat(own, node.valueStream().flatMap(child -> objects(child).stream()))
                .toList();
    }

    private <T> T pick(List<T> items) {
        return items.get(random.nextInt(items.size()));
    }
}
