package dev.sluice.bpmn.internal.decision;

import dev.sluice.internal.format.foreign.FeelText;
import java.util.List;

/**
 * The shape of what a {@code decide} step gives, and the FEEL that turns it into the shapes that models expect.
 *
 * @param outputs the names of the table's outputs
 */
public record Outcome(Shape shape, List<String> outputs) {
    /** Beside Camunda 7's mappings: the value that the DMN standard gives a decision. */
    public static final String STANDARD = "standard";

    /** {@code COUNTED} is a list of rows, whose length is the result. */
    enum Shape {
        ROW,
        ROWS,
        VALUE,
        COUNTED
    }

    /** {@code mapping} is a {@code mapDecisionResult}, and {@code result} the FEEL that reads the step's result. */
    public String mapped(String mapping, String result) {
        String value = shape == Shape.COUNTED ? "count(" + result + ")" : result;
        boolean isValue = shape == Shape.VALUE || shape == Shape.COUNTED;
        String entry = isValue ? value : column(result, outputs.getFirst());
        String row = isValue ? "{" + FeelText.text(outputs.getFirst()) + ": " + value + "}" : result;
        return switch (mapping) {
            case STANDARD -> outputs.size() == 1 ? entry : value;
            case "singleEntry" -> shape == Shape.ROWS ? only(entry) : entry;
            case "singleResult" ->
                shape == Shape.ROWS
                        ? only(result)
                        : isValue ? "if %s = null then null else %s".formatted(value, row) : row;
            case "collectEntries" ->
                shape == Shape.ROWS ? entry : "if %s = null then [] else [%s]".formatted(value, entry);
            default -> shape == Shape.ROWS ? result : "if %s = null then [] else [%s]".formatted(value, row);
        };
    }

    /** One output, as Camunda 7 hands it to the decisions that depend on it. */
    String output(String name, String result) {
        return shape == Shape.ROW || shape == Shape.ROWS ? column(result, name) : mapped(STANDARD, result);
    }

    private String column(String result, String name) {
        if (FeelText.variable(name).equals(name)) {
            return result + "." + name;
        }
        return (shape == Shape.ROWS
                        ? "(for row in %s return get value(row, %s))"
                        : "(if %1$s = null then null else get value(%1$s, %2$s))")
                .formatted(result, FeelText.text(name));
    }

    static String only(String list) {
        return "if count(%1$s) = 0 then null else assert(%1$s, count(%1$s) = 1, \"Several rules match\")[1]"
                .formatted(list);
    }
}
