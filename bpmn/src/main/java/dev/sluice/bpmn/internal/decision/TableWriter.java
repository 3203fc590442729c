package dev.sluice.bpmn.internal.decision;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.bpmn.internal.decision.Outcome.Shape;
import dev.sluice.bpmn.internal.draft.Findings;
import dev.sluice.bpmn.internal.expression.Words;
import dev.sluice.bpmn.internal.xml.Element;
import dev.sluice.internal.format.foreign.ForeignNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Writes a decision table as the fields of a {@code decide} step. */
final class TableWriter {
    private static final Map<String, String> CONVERSIONS = Map.of(
            "date",
            "date",
            "dateTime",
            "date and time",
            "date and time",
            "date and time",
            "time",
            "time",
            "dayTimeDuration",
            "duration",
            "yearMonthDuration",
            "duration");

    private final Element table;
    private final Texts texts;
    private final Findings findings;
    private final List<String> inputs = new ArrayList<>();
    private final List<String> outputs;
    private final ObjectNode fields = JsonNodeFactory.instance.objectNode();

    TableWriter(Element table, Texts texts, Findings findings) {
        this.table = table;
        this.texts = texts;
        this.findings = findings;
        ForeignNames names = new ForeignNames();
        this.outputs = table.all("output").stream()
                .map(output -> names.claim(output.has("name") ? output.get("name") : "result"))
                .toList();
    }

    /** {@code computed} gives the FEEL for an input that needs code. */
    Outcome write(Function<Element, String> computed) {
        Set<String> read = table.tree()
                .filter(each -> each.is("text") && !each.parent().is("inputExpression"))
                .flatMap(text -> Words.in(Words.withoutQuoted(text.text())))
                .collect(Collectors.toSet());
        table.all("input").forEach(input -> addInput(input, read, computed));
        table.all("rule").forEach(this::addRule);
        List<Element> columns = table.all("output");
        for (int i = 0; i < columns.size(); i++) {
            String output = outputs.get(i);
            columns.get(i)
                    .first("defaultOutputEntry")
                    .filter(entry -> !entry.textOf("text").isEmpty())
                    .ifPresent(entry ->
                            fields.withObjectProperty("otherwise").set(output, Texts.value(texts.required(entry))));
        }
        return new Outcome(addHitPolicy(), outputs.isEmpty() ? List.of("result") : outputs);
    }

    ObjectNode fields() {
        return fields;
    }

    private void addInput(Element input, Set<String> read, Function<Element, String> computed) {
        Element expression = input.first("inputExpression").orElse(input);
        String feel = expression.textOf("text").isEmpty()
                ? "null"
                : texts.feel(expression).orElseGet(() -> computed.apply(expression));
        String name = input.get("engine:inputVariable");
        if (name.isEmpty()) {
            name = feel.matches("\\w+") || !input.has("label") ? expression.textOf("text") : input.get("label");
            name = name.isEmpty() || name.length() > 100 || name.startsWith("=")
                    ? "input"
                    : name.replaceAll("\\s+", " ");
        }
        // An input hides the variable of its name from the cells.
        while (inputs.contains(name)
                || (read.contains(name) && !name.equals(feel) && !input.has("engine:inputVariable"))) {
            name += "_";
        }
        inputs.add(name);
        fields.withObjectProperty("inputs").put(name, "= " + converted(feel, expression.reference("typeRef")));
    }

    /** Variables hold dates as text. Camunda 7's dates have a time, and it takes text for a number. */
    private String converted(String feel, String type) {
        boolean hasTimes =
                type.equals("date") && table.tree().anyMatch(each -> each.text().contains("date and time("));
        String function = hasTimes
                ? "date and time"
                : Set.of("integer", "long", "double").contains(type) ? "number" : CONVERSIONS.get(type);
        return function == null
                ? feel
                : "if %1$s instance of string then %2$s(%1$s) else %1$s"
                        .formatted(feel.matches("[\\w.]+") ? feel : "(" + feel + ")", function);
    }

    private void addRule(Element rule) {
        ObjectNode written = fields.withArrayProperty("rules").addObject();
        if (!rule.textOf("description").isEmpty()) {
            written.put("name", rule.textOf("description"));
        }
        List<Element> cells = rule.all("inputEntry");
        List<Element> values = rule.all("outputEntry");
        if (cells.size() != inputs.size() || values.size() != outputs.size()) {
            findings.problem(rule, "The rule does not have one entry for each column");
            return;
        }
        for (int i = 0; i < cells.size(); i++) {
            if (!Set.of("", "-").contains(cells.get(i).textOf("text"))) {
                written.withObjectProperty("when").put(inputs.get(i), cell(cells.get(i), inputs.get(i)));
            }
        }
        ObjectNode then = written.putObject("then");
        for (int i = 0; i < values.size(); i++) {
            then.set(
                    outputs.get(i),
                    values.get(i).textOf("text").isEmpty()
                            ? then.nullNode()
                            : Texts.value(texts.required(values.get(i))));
        }
    }

    private String cell(Element entry, String input) {
        String feel = Words.replace(texts.required(entry), Map.of("cellInput", "?"));
        boolean isCondition = entry.get("expressionLanguage").equalsIgnoreCase("juel")
                || Words.in(Words.withoutQuoted(feel)).anyMatch(input::equals);
        // A cell is a condition only if it has a question mark. Otherwise the input is compared with its value.
        return !isCondition || Words.withoutQuoted(feel).contains("?") || feel.matches("(?s)[<>\\[\\]!].*")
                ? feel
                : Optional.of(Words.replace(feel, Map.of(input, "?")))
                        .filter(named -> !named.equals(feel))
                        .orElse("is(?, ?) and (" + feel + ")");
    }

    private Shape addHitPolicy() {
        String policy = table.has("hitPolicy") ? table.get("hitPolicy") : "UNIQUE";
        String aggregation = policy.equals("COLLECT") ? table.get("aggregation") : "";
        // The standard counts different values, and Camunda counts rules.
        boolean countsRules =
                aggregation.equals("COUNT") && table.root().get("namespace").matches(".*(camunda|operaton).*");
        String hit = (aggregation.isEmpty() || countsRules ? policy : aggregation)
                .toLowerCase(Locale.ROOT)
                .replace(' ', '-');
        fields.put("hit", hit);
        List<Element> columns = table.all("output");
        for (int i = 0; i < columns.size() && Set.of("priority", "output-order").contains(hit); i++) {
            List<String> values = Texts.items(columns.get(i)
                    .first("outputValues")
                    .map(each -> each.textOf("text"))
                    .orElse(""));
            if (!values.isEmpty()) {
                fields.withArrayProperty("priorities")
                        .addObject()
                        .put("output", outputs.get(i))
                        .putArray("values")
                        .addAll(values.stream().map(Texts::value).toList());
            }
        }
        if (!aggregation.isEmpty()) {
            return countsRules ? Shape.COUNTED : Shape.VALUE;
        }
        return Set.of("collect", "rule-order", "output-order").contains(hit) ? Shape.ROWS : Shape.ROW;
    }
}
