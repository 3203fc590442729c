package dev.sluice.internal.step.decide;

import dev.sluice.internal.expression.Value;
import dev.sluice.internal.expression.Wording;
import dev.sluice.internal.expression.feel.syntax.UnaryTests;
import dev.sluice.internal.expression.feel.value.FeelFailure;
import dev.sluice.internal.format.document.Place;
import dev.sluice.internal.format.field.Fields;
import dev.sluice.internal.step.decide.Table.Cell;
import dev.sluice.internal.step.decide.Table.Priority;
import dev.sluice.internal.step.decide.Table.Rule;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads the table of a {@code decide} step. */
final class TableReader {
    private final Place step;
    private final Fields fields;
    private final Map<String, Value> inputs;
    private final Set<String> outputs = new LinkedHashSet<>();

    TableReader(Place step, Fields fields) {
        this.step = step;
        this.fields = fields;
        this.inputs = values(step.at("inputs"));
    }

    Table read() {
        List<Rule> rules = new ArrayList<>();
        for (Place rule : step.at("rules").items()) {
            rules.add(new Rule(rules.size(), rule.at("name").text(), cells(rule.at("when")), outputs(rule.at("then"))));
        }
        Map<String, Value> otherwise = step.has("otherwise") ? outputs(step.at("otherwise")) : null;
        Hit hit = Fields.choice(step.at("hit"), Hit.FIRST);
        checkFit(hit);
        return new Table(
                inputs,
                List.copyOf(outputs),
                List.copyOf(rules),
                otherwise,
                hit,
                step.at("priorities").items().stream().map(this::priority).toList());
    }

    private void checkFit(Hit hit) {
        Place place = step.at("hit");
        String policy = "The hit policy " + hit.word();
        if (!hit.ranks()) {
            Fields.forbid(step, "belongs to the hit policies priority and output-order", "priorities");
        } else if (!step.has("priorities")) {
            place.refuse(policy + " needs \"priorities\", which list an output's values from the highest down");
        }
        if (hit.aggregates() && outputs.size() != 1) {
            place.refuse(policy + " needs exactly one output, but the rules have " + outputs.size());
        }
        if (!hit.isSingle() && !step.has("result")) {
            place.refuse(policy + " needs \"result\", the variable that receives what it gives");
        }
    }

    private Map<String, Value> values(Place map) {
        Map<String, Value> values = new LinkedHashMap<>();
        map.fields().forEach(field -> values.put(fields.name(field, field.name()), fields.required(field)));
        return Collections.unmodifiableMap(values);
    }

    private Map<String, Value> outputs(Place map) {
        Map<String, Value> values = values(map);
        outputs.addAll(values.keySet());
        return values;
    }

    private Map<String, Cell> cells(Place when) {
        Map<String, Cell> cells = new LinkedHashMap<>();
        for (Place cell : when.fields()) {
            if (!inputs.containsKey(cell.name())) {
                cell.refuse("There is no input " + Wording.quote(cell.name()), cell.name(), inputs.keySet());
            }
            String text = cell.node().asText();
            try {
                cells.put(cell.name(), new Cell(text, UnaryTests.parse(text)));
            } catch (FeelFailure e) {
                cell.cannotRead("`" + Wording.shorten(text, 200) + "` is not a valid test: "
                        + Wording.shorten(e.reason(), 300)
                        + (text.contains("\"") || !Character.isLetter(text.charAt(0))
                                ? ""
                                : "; text in a cell needs double quotes of its own"));
            }
        }
        return Collections.unmodifiableMap(cells);
    }

    private Priority priority(Place priority) {
        Place output = priority.at("output");
        String name = output.textOr("");
        if (output.text() != null && !outputs.contains(name)) {
            output.refuse("No rule has the output " + Wording.quote(name), name, outputs);
        }
        return new Priority(
                name,
                priority.at("values").items().stream().map(fields::required).toList());
    }
}
