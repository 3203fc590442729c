package dev.sluice.internal.step.decide;

import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.expression.feel.syntax.Analysis;
import dev.sluice.internal.expression.feel.syntax.Expr;
import dev.sluice.internal.flow.Action;
import dev.sluice.internal.flow.Needs;
import dev.sluice.internal.format.document.Place;
import dev.sluice.internal.format.field.Fields;
import dev.sluice.internal.history.StepEntry;
import dev.sluice.internal.instance.Behaviour;
import dev.sluice.internal.instance.StepContext;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.step.StepType;
import dev.sluice.internal.step.decide.Table.Cell;
import dev.sluice.internal.step.decide.Table.Rule;
import dev.sluice.internal.store.instance.VariableDelta;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks a result up in a decision table. */
public final class DecideStep implements Behaviour, Action.Producing, Action.Idle {
    private static final String SCHEMA = """
            {
              "description": "Looks a result up in a decision table.",
              "properties": {
                "type": {"x-since": "0.2.0"},
                "inputs": {"type": "object", "description": "What the cells test, by name."},
                "rules": {"type": "array", "items": {"$ref": "#/$defs/rule"}, "minItems": 1, "x-since": "0.2.0"},
                "otherwise": {"type": "object", "description": "The outputs if no rule matches."},
                "hit": {"type": "string", "description": "What is made of the rules that match.", "enum": ["first", "unique", "any", "priority", "collect", "rule-order", "output-order", "sum", "min", "max", "count"], "default": "first"},
                "priorities": {"type": "array", "description": "For priority and output-order. The most significant output comes first.", "items": {"$ref": "#/$defs/ranking"}, "minItems": 1},
                "result": {"$ref": "#/$defs/name", "description": "The variable that receives the outcome."},
                "next": {"$ref": "#/$defs/id", "description": "The step that follows."}
              },
              "required": ["rules", "next"]
            }
            """;

    public static final StepType TYPE = new StepType("decide", SCHEMA, Set.of(), DecideStep::new, List.of());

    private final Table table;
    private final @Nullable String result;
    private final String next;

    private DecideStep(Place step, Fields fields) {
        this.table = new TableReader(step, fields).read();
        this.result = fields.result(step);
        this.next = fields.next(step);
    }

    @Override
    public @Nullable String result() {
        return result;
    }

    @Override
    public String next() {
        return next;
    }

    @Override
    public void enter(StepContext step) throws ExpressionException {
        switch (Lookup.in(table, "the table " + step.id(), step.scope())) {
            case Lookup.Conflict conflict -> step.openIncident(conflict.message());
            case Lookup.Found found -> {
                Map<String, String> values = step.bounds().variables(variablesOf(found.result()));
                step.record(entryOf(step.id(), found));
                if (result == null) {
                    step.changeVariables(new VariableDelta(values, Set.of()));
                }
                step.produce(result == null ? Json.write(found.result()) : values.get(result));
            }
        }
    }

    /** With no match the outputs become null, so that a loop does not act on those of its last round. */
    private Map<String, @Nullable Object> variablesOf(@Nullable Object outcome) {
        Map<String, @Nullable Object> variables = new LinkedHashMap<>();
        if (result == null) {
            table.outputs()
                    .forEach(name -> variables.put(name, outcome instanceof Map<?, ?> row ? row.get(name) : null));
        } else {
            variables.put(result, outcome);
        }
        return variables;
    }

    private static StepEntry entryOf(String step, Lookup.Found found) {
        List<Rule> rules = found.matched();
        return new StepEntry.DecisionMade(
                step,
                rules.stream().map(Rule::index).toList(),
                rules.stream().allMatch(rule -> rule.name() == null)
                        ? null
                        : rules.stream()
                                .map(rule -> Objects.requireNonNullElse(rule.name(), ""))
                                .toList(),
                found.chosen() == null ? null : found.chosen().index());
    }

    @Override
    public Stream<String> variablesSet() {
        return result == null ? table.outputs().stream() : Stream.of(result);
    }

    @Override
    public boolean binds(String field, String name) {
        return !field.startsWith("/inputs") && table.inputs().containsKey(name);
    }

    @Override
    public void tellNeeds(Needs needs) {
        RuleCheck.run(table, (rule, doubt) -> needs.doubt("/rules/" + rule.index(), doubt));
        for (Rule rule : table.rules()) {
            rule.when()
                    .forEach((input, cell) ->
                            tellNeeds("/rules/" + rule.index() + "/when/" + Place.escape(input), cell, needs));
        }
    }

    private void tellNeeds(String field, Cell cell, Needs needs) {
        cell.tests().doubts().forEach(doubt -> needs.doubt(field, doubt));
        for (Expr.UnaryTest test : cell.tests().tests()) {
            String hint = test.expr() instanceof Expr.Name ? "; text in a cell needs double quotes of its own" : "";
            Analysis.variables(test.expr()).stream()
                    .filter(name -> !binds(field, name))
                    .forEach(name -> needs.variable(field, name, hint));
        }
    }
}
