package dev.sluice.internal.step.decide;

import dev.sluice.internal.expression.Value;
import dev.sluice.internal.expression.Wording;
import dev.sluice.internal.expression.feel.syntax.UnaryTests;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A decision table.
 *
 * @param outputs every name that a rule or {@code otherwise} gives a value
 * @param otherwise the outputs if no rule matches
 * @param priorities the most significant first
 */
record Table(
        Map<String, Value> inputs,
        List<String> outputs,
        List<Rule> rules,
        @Nullable Map<String, Value> otherwise,
        Hit hit,
        List<Priority> priorities) {

    /** {@code when} is by input. */
    record Rule(int index, @Nullable String name, Map<String, Cell> when, Map<String, Value> then) {
        /** For messages, which count from 1 as people do. */
        String label() {
            return (index + 1) + (name == null ? "" : " (" + Wording.quote(name) + ")");
        }
    }

    record Cell(String text, UnaryTests tests) {}

    /** {@code values} has the highest first. */
    record Priority(String output, List<Value> values) {}
}
