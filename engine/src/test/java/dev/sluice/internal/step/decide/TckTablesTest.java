package dev.sluice.internal.step.decide;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.json.Json;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

/** Runs the decision tables of the DMN TCK's level 2, which is kept beside the checkout. */
class TckTablesTest {
    private static final Path MODELS = Path.of("../../shared/dmn/level-2");

    @Test
    void everyTableGivesWhatTheTckExpects() throws Exception {
        assumeTrue(Files.exists(MODELS) || System.getenv("CI") != null, "Skipped: the DMN TCK is not in ../shared/dmn");
        int cases = 0;
        try (Stream<Path> folders = Files.list(MODELS)) {
            for (Path folder : folders.toList()) {
                String name = folder.getFileName().toString();
                NodeList tables = root(folder.resolve(name + ".dmn")).getElementsByTagNameNS("*", "decisionTable");
                if (tables.getLength() > 0) {
                    cases +=
                            run(translate((Element) tables.item(0)), root(folder.resolve(name + "-test-01.xml")), name);
                }
            }
        }
        System.out.printf("DMN TCK: %d cases of decision tables%n", cases);
        assertThat(cases).isGreaterThan(45);
    }

    private static int run(Table table, Element tests, String name) throws ExpressionException {
        List<Element> cases = children(tests, "testCase");
        for (Element test : cases) {
            Map<String, Object> variables = new HashMap<>();
            children(test, "inputNode").forEach(input -> variables.put(input.getAttribute("name"), value(input)));
            Object result = Tables.found(table, Json.write(variables)).result();
            Element expected = children(children(test, "resultNode").getFirst(), "expected")
                    .getFirst();
            assertThat(normal(result, table.outputs().size() == 1))
                    .as("%s, case %s", name, test.getAttribute("id"))
                    .isEqualTo(value(expected));
        }
        return cases.size();
    }

    private static Table translate(Element table) {
        List<String> inputs = children(table, "input").stream()
                .map(input -> text(children(input, "inputExpression").getFirst()))
                .toList();
        List<Element> outputs = children(table, "output");
        List<String> names = outputs.stream()
                .map(output -> output.hasAttribute("name") ? output.getAttribute("name") : "out")
                .toList();
        String hit = table.getAttribute(table.hasAttribute("aggregation") ? "aggregation" : "hitPolicy");
        Map<String, Object> otherwise = new HashMap<>();
        List<Object> priorities = new ArrayList<>();
        for (int i = 0; i < outputs.size(); i++) {
            String name = names.get(i);
            children(outputs.get(i), "defaultOutputEntry").forEach(entry -> otherwise.put(name, "=" + text(entry)));
            children(outputs.get(i), "outputValues")
                    .forEach(values ->
                            priorities.add(Map.of("output", name, "values", Json.parse("[" + text(values) + "]"))));
        }
        Map<String, Object> step = new HashMap<>(Map.of(
                "inputs", inputs.stream().collect(Collectors.toMap(input -> input, input -> "=" + input)),
                "hit", hit.replace(' ', '-'),
                "result", "r",
                "rules",
                        children(table, "rule").stream()
                                .map(rule -> Map.of(
                                        "when", row(inputs, children(rule, "inputEntry"), ""),
                                        "then", row(names, children(rule, "outputEntry"), "=")))
                                .toList()));
        if (!otherwise.isEmpty()) {
            step.put("otherwise", otherwise);
        }
        if (hit.equals("PRIORITY") || hit.equals("OUTPUT ORDER")) {
            step.put("priorities", priorities);
        }
        return Tables.read(Json.write(step));
    }

    private static Map<String, String> row(List<String> names, List<Element> entries, String prefix) {
        return IntStream.range(0, names.size())
                .boxed()
                .collect(Collectors.toMap(names::get, i -> prefix + text(entries.get(i))));
    }

    /** In DMN a table with one output gives its bare value. */
    private static Object normal(Object result, boolean bare) {
        return switch (result) {
            case List<?> items -> items.stream().map(item -> normal(item, bare)).toList();
            case Map<?, ?> row when bare -> normal(row.values().iterator().next(), false);
            case Map<?, ?> row ->
                row.keySet().stream().collect(Collectors.toMap(key -> key, key -> normal(row.get(key), false)));
            case Number number -> new BigDecimal(number.toString()).stripTrailingZeros();
            case null, default -> result;
        };
    }

    private static Object value(Element node) {
        for (Element list : children(node, "list")) {
            return children(list, "item").stream().map(TckTablesTest::value).toList();
        }
        for (Element value : children(node, "value")) {
            return switch (value.getAttribute("xsi:type")) {
                case "xsd:decimal", "xsd:double" -> new BigDecimal(value.getTextContent()).stripTrailingZeros();
                case "xsd:boolean" -> Boolean.valueOf(value.getTextContent());
                default -> value.getTextContent();
            };
        }
        return children(node, "component").stream()
                .collect(Collectors.toMap(part -> part.getAttribute("name"), TckTablesTest::value));
    }

    private static String text(Element parent) {
        return children(parent, "text").getFirst().getTextContent();
    }

    private static List<Element> children(Element parent, String name) {
        NodeList all = parent.getChildNodes();
        return IntStream.range(0, all.getLength())
                .mapToObj(all::item)
                .filter(child -> name.equals(child.getLocalName()))
                .map(Element.class::cast)
                .toList();
    }

    private static Element root(Path file) throws Exception {
        return DocumentBuilderFactory.newNSInstance()
                .newDocumentBuilder()
                .parse(file.toFile())
                .getDocumentElement();
    }
}
