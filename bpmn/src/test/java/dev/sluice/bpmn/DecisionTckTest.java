package dev.sluice.bpmn;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.FlowFile;
import dev.sluice.InFlight;
import dev.sluice.Instance;
import dev.sluice.Limits;
import dev.sluice.internal.format.FlowReader;
import dev.sluice.internal.json.Json;
import dev.sluice.testkit.TestEngine;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.w3c.dom.Node;

/** The DMN TCK's compliance level 2. */
class DecisionTckTest {
    private static final double TOLERANCE = 1e-8;
    private static final Comparator<JsonNode> BY_VALUE = (a, b) -> ((a.isNumber() && b.isNumber())
                    ? Math.abs(a.asDouble() - b.asDouble()) <= TOLERANCE * Math.max(1, Math.abs(a.asDouble()))
                    : a.equals(b))
            ? 0
            : 1;

    @RegisterExtension
    final TestEngine engine = TestEngine.of();

    @Test
    void everyTableGivesItsExpectedResults() throws Exception {
        int results = 0;
        int ofTables = 0;
        List<String> wrong = new ArrayList<>();
        for (Path model : Shared.list(Shared.folder("dmn/level-2"), 2, ".*\\.dmn")) {
            Map<String, ImportedFlow> byName = new HashMap<>();
            for (ImportedFlow flow : new BpmnImporter().convert(FlowFile.of(model))) {
                byName.put(
                        new FlowReader(Limits.defaults())
                                .readUnfinished(flow.file().content(), "")
                                .path("name")
                                .asText(),
                        flow);
            }
            Path tests = Shared.list(model.getParent(), 1, ".*test.*\\.xml").getFirst();
            for (Node test : children(
                    DocumentBuilderFactory.newDefaultInstance()
                            .newDocumentBuilder()
                            .parse(tests.toFile())
                            .getDocumentElement(),
                    "testCase")) {
                ObjectNode variables = fields(test, "inputNode");
                for (Node result : children(test, "resultNode")) {
                    ImportedFlow flow = byName.get(attribute(result, "name"));
                    JsonNode expected = valueOf(children(result, "expected").getFirst());
                    JsonNode found = decide(flow, variables);
                    boolean isTable = flow.yaml().contains("type: decide");
                    results++;
                    ofTables += isTable ? 1 : 0;
                    if (!expected.equals(BY_VALUE, found)) {
                        wrong.add((isTable ? "table " : "expression ") + model.getFileName() + " " + variables + ": "
                                + found + ", and not " + expected);
                    }
                }
            }
        }
        System.out.printf(
                "level 2: %d of %d results are right; %d are of tables%n", results - wrong.size(), results, ofTables);
        assertThat(ofTables).isPositive();
        assertThat(wrong).isEmpty();
    }

    /** Where FEEL answers an error with null, Sluice opens an incident. */
    private JsonNode decide(ImportedFlow flow, ObjectNode variables) {
        assertThat(flow.problems()).as(flow.yaml()).isEmpty();
        engine.publish(flow.file(), InFlight.KEEP);
        Instance instance =
                engine.start(flow.key(), Json.parseObject(variables.toString())).get();
        return Json.MAPPER.valueToTree(instance.variables().get("decision"));
    }

    private static JsonNode valueOf(Node holder) {
        JsonNodeFactory json = JsonNodeFactory.instance;
        if (!children(holder, "list").isEmpty()) {
            Node list = children(holder, "list").getFirst();
            return json.arrayNode()
                    .addAll(children(list, "item").stream()
                            .map(DecisionTckTest::valueOf)
                            .toList());
        }
        if (!children(holder, "value").isEmpty()) {
            Node value = children(holder, "value").getFirst();
            String type = attribute(value, "xsi:type");
            return attribute(value, "xsi:nil").equals("true")
                    ? json.nullNode()
                    : type.matches(".*(decimal|double|int.*)")
                            ? json.numberNode(
                                    new BigDecimal(value.getTextContent().strip()))
                            : type.endsWith("boolean")
                                    ? json.booleanNode(Boolean.parseBoolean(value.getTextContent()))
                                    : json.textNode(value.getTextContent());
        }
        return fields(holder, "component");
    }

    private static ObjectNode fields(Node holder, String kind) {
        ObjectNode fields = JsonNodeFactory.instance.objectNode();
        children(holder, kind).forEach(field -> fields.set(attribute(field, "name"), valueOf(field)));
        return fields;
    }

    private static List<Node> children(Node parent, String name) {
        return Stream.iterate(parent.getFirstChild(), Objects::nonNull, Node::getNextSibling)
                .filter(child -> child.getNodeName().equals(name))
                .toList();
    }

    private static String attribute(Node node, String name) {
        return Optional.ofNullable(node.getAttributes().getNamedItem(name))
                .map(Node::getNodeValue)
                .orElse("");
    }
}
