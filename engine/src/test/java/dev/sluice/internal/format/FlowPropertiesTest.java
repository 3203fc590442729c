package dev.sluice.internal.format;

import static dev.sluice.internal.format.FlowText.READER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.sluice.Problem;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.format.document.FlowWriter;
import dev.sluice.internal.format.document.ParsedFile;
import dev.sluice.internal.json.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FlowPropertiesTest {
    private static final int RUNS = Integer.getInteger("sluice.runs", 1_000);
    private static final List<String> PIECES = List.of(
            " ", "  ", "\n", "\r", "\t", ":", ": ", "- ", "? ", ",", "{", "}", "[", "]", "\"", "'", "\\", "\\U", "#",
            " #", "&a ", "*a", "<<", "!", "%", "|", ">", "---", "=", "= (", "~", "/", "1", "0.10", "1e9", "null",
            "true", "a", "é", "😀", "\0", "\u0085", "\u00a0", "\u2028", "\uFEFF", "\ud800");

    private final Random random = new Random(Long.getLong("sluice.seed", 1));
    private final List<String> flows;

    FlowPropertiesTest() throws IOException {
        flows = FlowText.published().values().stream().filter(FlowText::isFlow).toList();
    }

    @Test
    void anyTextGivesAFlowOrLocatedProblems() {
        for (int run = 0; run < RUNS; run++) {
            StringBuilder text =
                    new StringBuilder(run % 3 == 0 ? FlowText.tree(pick(flows)).toPrettyString() : pick(flows));
            for (int edits = random.nextInt(4); edits >= 0; edits--) {
                int at = random.nextInt(text.length() + 1);
                text.replace(at, at + random.nextInt(random.nextInt(20) == 0 ? 500 : 4), pick(PIECES));
            }
            assertThatCode(() -> assertThat(FlowText.problems(text.toString()))
                            .allMatch(problem ->
                                    problem.line() > 0 && !problem.message().isBlank()))
                    .as("%s", text)
                    .doesNotThrowAnyException();
        }
    }

    @Test
    void theReaderAgreesWithAnIndependentValidatorOfTheSchema() {
        Schema schema = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                .getSchema(FlowReader.class.getResourceAsStream("/dev/sluice/flow.schema.json"));
        int published = 0;
        for (int run = 0; run < RUNS; run++) {
            JsonNode flow = mutated();
            ParsedFile document = ParsedFile.of(flow);
            SchemaCheck.checkFinished(document.root());
            assertThat(document.problems().list().isEmpty())
                    .as("%s", flow)
                    .isEqualTo(schema.validate(flow).isEmpty());
            List<Problem> problems = READER.problems(flow);
            assertThat(problems)
                    .containsAll(READER.schemaViolations(flow))
                    .containsAll(document.problems().list());
            if (problems.isEmpty()) {
                published++;
                FlowDefinition definition = READER.read(flow, "f");
                assertThat(READER.readStored(definition.content()).checksum()).isEqualTo(definition.checksum());
            }
        }
        assertThat(published).isBetween(RUNS / 50, RUNS / 2);
    }

    @Test
    void whatIsWrittenReadsBackTheSame() {
        for (int run = 0; run < RUNS; run++) {
            ObjectNode flow = (ObjectNode) FlowText.tree(pick(flows));
            flow.set("metadata", anyValue(0));
            String yaml = FlowWriter.yaml(flow);
            assertThat(READER.read(yaml.getBytes(StandardCharsets.UTF_8), yaml).content())
                    .as(yaml)
                    .isEqualTo(READER.read(flow, "f").content());
        }
    }

    @Test
    void smallThingsAreWrittenOnOneLine() {
        String yaml = """
            key: f
            steps:
              a:
                type: choice
                cases:
                  - {when: = total > 1, next: z}
              z: {type: end}
            """;
        assertThat(FlowWriter.yaml(FlowText.tree(yaml))).isEqualTo(yaml);
    }

    /** A valid flow with one field removed, or set to anything, or to a part of some flow. */
    private JsonNode mutated() {
        JsonNode flow = FlowText.tree(pick(flows));
        ObjectNode target = pick(maps(flow));
        Map.Entry<String, JsonNode> foreign =
                pick(pick(maps(FlowText.tree(pick(flows)))).propertyStream().toList());
        String own = pick(target.propertyStream().toList()).getKey();
        switch (random.nextInt(4)) {
            case 0 -> target.remove(own);
            case 1 -> target.set(random.nextBoolean() ? own : foreign.getKey(), anyValue(1));
            case 2 -> target.set(own, foreign.getValue());
            default -> target.set(foreign.getKey(), foreign.getValue());
        }
        return flow;
    }

    private static List<ObjectNode> maps(JsonNode node) {
        Stream<ObjectNode> own = node instanceof ObjectNode map && !map.isEmpty() ? Stream.of(map) : Stream.empty();
        return Stream.concat(own, node.valueStream().flatMap(child -> maps(child).stream()))
                .toList();
    }

    private JsonNode anyValue(int level) {
        JsonNodeFactory nodes = JsonNodeFactory.instance;
        return switch (random.nextInt(level < 3 ? 7 : 4)) {
            case 0 ->
                Json.read(pick(List.of("null", "true", "0", "-1", "2", "2.0", "2.50", "99999999999")), JsonNode.class);
            case 1, 2, 3 -> nodes.textNode(anyText());
            case 4 ->
                nodes.arrayNode()
                        .addAll(Stream.generate(() -> anyValue(level + 1))
                                .limit(random.nextInt(3))
                                .toList());
            default ->
                nodes.objectNode()
                        .<ObjectNode>set(anyText(), anyValue(level + 1))
                        .set(anyText(), anyValue(level + 1));
        };
    }

    private String anyText() {
        return Stream.generate(() -> pick(PIECES)).limit(random.nextInt(4)).collect(Collectors.joining());
    }

    private <T> T pick(List<T> items) {
        return items.get(random.nextInt(items.size()));
    }
}
