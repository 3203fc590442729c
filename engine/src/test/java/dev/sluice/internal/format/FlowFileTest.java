package dev.sluice.internal.format;

import static dev.sluice.internal.format.FlowText.READER;
import static dev.sluice.internal.format.FlowText.assertOneProblem;
import static dev.sluice.internal.format.FlowText.problems;
import static dev.sluice.internal.format.FlowText.steps;
import static dev.sluice.internal.format.FlowText.tree;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.Limits;
import dev.sluice.Problem;
import dev.sluice.SluiceException;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.json.Json;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FlowFileTest {
    private static final String FLOW = steps("a: {type: timer, name: Café, after: 1h, next: z}");

    @Test
    void theWayAFileIsSavedChangesNothing() throws IOException {
        String json = Json.MAPPER
                .writerWithDefaultPrettyPrinter()
                .writeValueAsString(tree(FLOW))
                .replace("  ", "\t");
        List<String> texts = List.of(
                "\uFEFF" + FLOW,
                FLOW.replace("\n", "\r\n"),
                "---\n# note\n" + FLOW + "---\n",
                json,
                "\uFEFF" + json.replace("\n", "\r\n"),
                FLOW.replace("key: f\n", "") + "key: 'f'\nlayout: {a: {x: 1, y: 2}}");
        String checksum = READER.read(FLOW, "f").checksum();
        assertThat(texts)
                .allSatisfy(text -> assertThat(READER.read(text.getBytes(StandardCharsets.UTF_8), "f")
                                .checksum())
                        .isEqualTo(checksum));
        assertThat(READER.read(FLOW.getBytes(StandardCharsets.UTF_16), "f").checksum())
                .isEqualTo(checksum);
        assertThat(READER.read(FLOW.replace("1h", "2h"), "f").checksum()).isNotEqualTo(checksum);
        assertThatThrownBy(() -> READER.read(FLOW.getBytes(StandardCharsets.ISO_8859_1), "f"))
                .hasMessageContaining("UTF-8");
    }

    @Test
    void scalarsAreTypedAsInYaml12() {
        assertThat(
                        Json.write(
                                tree(
                                        "[yes, off, 2030-01-31, 1:30, 1_000, 250.00, 1e3, 0x10, 010, ~, True, '1', !!str 2, 12345678901234567890.10]")))
                .isEqualTo(
                        "[\"yes\",\"off\",\"2030-01-31\",\"1:30\",\"1_000\",250.00,1000,16,10,null,true,\"1\",\"2\",12345678901234567890.10]");
    }

    @Test
    void aliasesAndMergesAreExpanded() {
        assertThat(tree("a: &a {x: 1, y: 2}\nb: {y: 3, <<: *a}\nc: {<<: [*a], x: 4}\nd: *a"))
                .isEqualTo(tree("{a: {x: 1, y: 2}, b: {x: 1, y: 3}, c: {x: 4, y: 2}, d: {x: 1, y: 2}}"));
    }

    @Test
    void allProblemsComeAtOnceWithTheirLines() {
        List<Problem> problems = problems("""
                key: f
                start: a
                steps:
                  a:
                    type: timer
                    aftr: 1h
                    next: z
                    next: ennd
                  end: {type: end}
                """);
        assertThat(problems)
                .extracting(Problem::line, Problem::path, Problem::message)
                .containsExactly(
                        tuple(4, "/steps/a", "A timer needs \"after\" or \"at\""),
                        tuple(
                                6,
                                "/steps/a/aftr",
                                "Unknown field \"aftr\" in a step of type timer; did you mean \"after\"?"),
                        tuple(8, "/steps/a/next", "The field \"next\" is repeated; it is also on line 7"),
                        tuple(8, "/steps/a/next", "There is no step \"ennd\"; did you mean \"end\"?"),
                        tuple(9, "/steps/end", "The step \"end\" is unreachable: no way leads to it from the start"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            '# nothing'                       | 1 | empty
            hello                             | 1 | Expected a flow
            a: 1~b:~\tc: 2                    | 3 | TAB
            a: 1~b: = {c: 1}                  | 2 | single quotes
            a: 1~---~b: 2                     | 3 | second document
            a: 1~b: *                         | 2 | in quotes
            a: &a [*a]                        | 1 | no finished anchor
            a: 1~b: !!java.io.File x          | 2 | not supported
            a: .inf                           | 1 | no number
            a: 1e999999999                    | 1 | digits
            a: {{b}}                          | 1 | plain text
            a: 1~b: x\001y                    | 2 | U+0001
            {"a": 1,~}                        | 2 | not valid JSON
            {~// note~"a": 1}                 | 2 | comment
            a: 1~b:\u00a02~c: 3               | 3 | no-break
            {"a": [~                          | 2 | not valid JSON
            {"a": 1}~{}                       | 2 | one flow
            {"a": 1,~"a": 2}                  | 2 | repeated
            """)
    void malformedTextGetsItsLine(String text, int line, String message) {
        assertThat(problems(text.replace('~', '\n'))).anySatisfy(problem -> {
            assertThat(problem.message()).contains(message);
            assertThat(problem.line()).isEqualTo(line);
        });
    }

    @Test
    void sizeIsBoundedHoweverItIsReached() {
        String bomb = "a0: &a0 [x, x]\n"
                + IntStream.range(1, 40)
                        .mapToObj(i -> "a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1))
                        .collect(Collectors.joining());
        assertThat(problems(bomb))
                .singleElement()
                .extracting(Problem::message)
                .asString()
                .contains("Aliases expand");
        assertThat(problems("a: &a " + "x".repeat(100_000) + "\nb: [" + "*a,".repeat(20) + "]"))
                .singleElement()
                .extracting(Problem::message)
                .asString()
                .contains("FLOW_FILE_BYTES");
        for (String deep : List.of("a: " + "[".repeat(500_000), "{\"a\":".repeat(100_000), "- ".repeat(100_000))) {
            assertThat(problems(deep))
                    .singleElement()
                    .extracting(Problem::message)
                    .asString()
                    .contains("NESTING_LEVELS");
        }
        assertThatThrownBy(() -> READER.read(FLOW + "#".repeat(1 << 20), "f"))
                .isInstanceOfSatisfying(
                        SluiceException.class, e -> assertThat(e.code()).isEqualTo(SluiceException.Code.TOO_LARGE));
        assertOneProblem(
                steps(IntStream.rangeClosed(0, 2_000)
                        .mapToObj(i -> "s" + i + ": {type: end}")
                        .collect(Collectors.joining(";"))),
                "/steps",
                "FLOW_STEPS");
    }

    @Test
    void aTreeIsHeldToTheSameBounds() {
        ObjectNode flow = (ObjectNode) tree(FLOW);
        ArrayNode level = flow.putArray("metadata");
        for (int i = 0; i < 50_000; i++) {
            level = level.addArray();
        }
        assertThat(READER.problems(flow))
                .singleElement()
                .extracting(Problem::message)
                .asString()
                .contains("NESTING_LEVELS");
        assertThat(READER.schemaViolations(flow.put("metadata", new BigDecimal("1e99999"))))
                .singleElement()
                .extracting(Problem::path)
                .isEqualTo("/metadata");
        assertThat(READER.problems(flow.put("metadata", "x".repeat(1 << 20))))
                .singleElement()
                .extracting(Problem::message)
                .asString()
                .contains("FLOW_FILE_BYTES");
    }

    @Test
    void storedContentIsReadWhateverTheLimits() {
        FlowDefinition flow = READER.read(FLOW.replace("key: f", "key: long"), "f");
        Limits tight = Limits.defaults()
                .with(Limits.Name.FLOW_STEPS, 1)
                .with(Limits.Name.NAME_BYTES, 1)
                .with(Limits.Name.FLOW_FILE_BYTES, 1);
        assertThat(new FlowReader(tight).readStored(flow.content())).isEqualTo(flow);
    }

    @Test
    void aDraftMayBeUnfinishedButNotMisshapen() {
        JsonNode unfinished =
                tree("steps: {a: {next: nowhere, input: '= 1 +', key: [1]}, b: {type: timer, after: soon}}");
        assertThat(READER.schemaViolations(unfinished)).isEmpty();
        assertThat(READER.problems(unfinished))
                .extracting(Problem::path)
                .contains("/key", "/steps/a/type", "/steps/a/next", "/steps/b/after");
        assertThat(READER.schemaViolations(tree("steps: {a: {nxt: b, inline: 1}, b: {type: end, next: a}}")))
                .extracting(Problem::path)
                .containsExactly("/steps/a/nxt", "/steps/a/inline", "/steps/b/next");
    }
}
