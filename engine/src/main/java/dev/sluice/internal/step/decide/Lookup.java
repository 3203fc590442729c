package dev.sluice.internal.step.decide;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.internal.expression.Computation;
import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.expression.Scope;
import dev.sluice.internal.expression.Value;
import dev.sluice.internal.expression.Values;
import dev.sluice.internal.step.decide.Table.Cell;
import dev.sluice.internal.step.decide.Table.Priority;
import dev.sluice.internal.step.decide.Table.Rule;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One use of a table. */
final class Lookup {
    private static final int MOST_RULES_NAMED = 10;
    private static final String COLUMN = "outputs";
    private static final Map<Hit, Value> AGGREGATES = Map.of(
            Hit.SUM, expression("sum(outputs)"),
            Hit.MIN, expression("min(outputs)"),
            Hit.MAX, expression("max(outputs)"),
            Hit.COUNT, expression("count(distinct values(outputs))"));

    sealed interface Answer {}

    /**
     * @param chosen the rule that won by its priority
     * @param result a plain JSON value
     */
    record Found(
            List<Rule> matched,
            @Nullable Rule chosen,
            @Nullable Object result) implements Answer {}

    /** The rules that match break the hit policy. */
    record Conflict(String message) implements Answer {}

    /** {@code rule} is null for {@code otherwise}. */
    private record Row(@Nullable Rule rule, Map<String, @Nullable Object> outputs) {}

    private final Table table;
    private final Computation computation;
    private final Map<String, @Nullable Object> inputs = new HashMap<>();

    private Lookup(Table table, Computation computation) {
        this.table = table;
        this.computation = computation;
    }

    /** {@code name} is what messages call the table. */
    static Answer in(Table table, String name, Scope scope) throws ExpressionException {
        return Computation.run(name, scope, computation -> new Lookup(table, computation).answer());
    }

    private static Value expression(String text) {
        return Values.of(TextNode.valueOf("= " + text));
    }

    private Answer answer() {
        table.inputs().forEach((name, value) -> inputs.put(name, computation.value(value)));
        computation.bind(inputs);
        List<Rule> matched = matchingRules();
        Hit hit = table.hit();
        if (hit == Hit.UNIQUE && matched.size() > 1) {
            return conflict(matched, "but the hit policy unique allows only one");
        }
        List<Row> rows = rows(matched);
        if (hit == Hit.ANY && !rows.stream().allMatch(row -> computation.same(row.outputs, rows.getFirst().outputs))) {
            return conflict(matched, "with different outputs, which the hit policy any does not allow");
        }
        Rule chosen = hit == Hit.PRIORITY && !rows.isEmpty() ? rows.getFirst().rule : null;
        return new Found(matched, chosen, computation.plain(result(rows)));
    }

    private List<Rule> matchingRules() {
        List<Rule> matched = new ArrayList<>();
        for (Rule rule : table.rules()) {
            if (matches(rule)) {
                matched.add(rule);
                if (table.hit() == Hit.FIRST) {
                    break;
                }
            }
        }
        return matched;
    }

    private boolean matches(Rule rule) {
        for (Map.Entry<String, Cell> each : rule.when().entrySet()) {
            Cell cell = each.getValue();
            if (!computation.matches(
                    inputs.get(each.getKey()),
                    cell.tests(),
                    () -> "rule " + rule.label() + ", " + each.getKey() + ": " + cell.text())) {
                return false;
            }
        }
        return true;
    }

    /** In the order of their priorities, and else of the table. */
    private List<Row> rows(List<Rule> matched) {
        if (matched.isEmpty()) {
            return table.otherwise() == null ? List.of() : List.of(row(null, table.otherwise()));
        }
        List<Row> rows = new ArrayList<>();
        matched.forEach(rule -> rows.add(row(rule, rule.then())));
        // Sorting is stable, so the most significant output goes last.
        for (Priority priority : table.priorities().reversed()) {
            List<@Nullable Object> values = new ArrayList<>();
            priority.values().forEach(value -> values.add(computation.value(value)));
            rows.sort(Comparator.comparingInt(row -> rank(row.outputs.get(priority.output()), values)));
        }
        return rows;
    }

    private Row row(@Nullable Rule rule, Map<String, Value> then) {
        Map<String, @Nullable Object> outputs =
                computation.newMap(table.outputs().size());
        for (String name : table.outputs()) {
            Value value = then.get(name);
            outputs.put(name, value == null ? null : computation.value(value));
        }
        return new Row(rule, outputs);
    }

    /** A value that is not listed comes after those that are. */
    private int rank(@Nullable Object output, List<@Nullable Object> values) {
        int rank = 0;
        while (rank < values.size() && !computation.same(output, values.get(rank))) {
            rank++;
        }
        return rank;
    }

    private @Nullable Object result(List<Row> rows) {
        if (table.hit().isSingle()) {
            return rows.isEmpty() ? null : rows.getFirst().outputs;
        }
        Value aggregate = AGGREGATES.get(table.hit());
        if (aggregate == null) {
            return rows.stream().map(Row::outputs).toList();
        }
        List<Object> column = rows.stream()
                .flatMap(
                        row -> Stream.ofNullable(row.outputs.get(table.outputs().getFirst())))
                .toList();
        if (column.isEmpty()) {
            return table.hit() == Hit.COUNT ? 0 : null;
        }
        if (rows.getFirst().rule == null) {
            return column.getFirst();
        }
        computation.bind(Collections.singletonMap(COLUMN, column));
        return computation.value(aggregate);
    }

    private static Conflict conflict(List<Rule> matched, String why) {
        String rules = matched.stream().limit(MOST_RULES_NAMED).map(Rule::label).collect(Collectors.joining(", "));
        return new Conflict(
                "The rules " + rules + (matched.size() > MOST_RULES_NAMED ? " and more" : "") + " match, " + why);
    }
}
