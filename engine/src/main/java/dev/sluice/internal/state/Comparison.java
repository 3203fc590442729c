package dev.sluice.internal.state;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.store.row.Position;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A condition on a variable, or on a part of one. What is missing counts as null. Only two numbers or two texts have an order.
 *
 * @param json the value that it is compared with
 */
public record Comparison(String path, String op, String json) {
    public static final List<String> OPS = List.of("=", "!=", "<", "<=", ">", ">=");

    private static final Comparator<JsonNode> BY_VALUE =
            (a, b) -> a.equals(b) || Objects.equals(order(a, b), 0) ? 0 : 1;

    /** The variable of exactly that name or else, at each dot, a field or a place in a list. {@code variables} are JSON text. */
    public static JsonNode valueAt(String path, Map<String, String> variables) {
        List<String> parts = variables.containsKey(path) ? List.of(path) : List.of(path.split("\\.", -1));
        JsonNode value = Json.read(variables.getOrDefault(parts.getFirst(), "null"), JsonNode.class);
        for (String part : parts.subList(1, parts.size())) {
            value = value.isArray() && part.matches("\\d{1,9}") ? value.path(Integer.parseInt(part)) : value.path(part);
        }
        return value.isMissingNode() ? NullNode.getInstance() : value;
    }

    /** Whether {@link #valueAt} may read that variable. */
    public static boolean reads(String path, String variable) {
        return path.equals(variable) || path.startsWith(variable + ".");
    }

    public JsonNode value() {
        return Json.read(json, JsonNode.class);
    }

    public Predicate<Map<String, String>> asTest() {
        JsonNode wanted = value();
        return variables -> {
            JsonNode found = valueAt(path, variables);
            Integer order = order(found, wanted);
            return switch (op) {
                case "=" -> found.equals(BY_VALUE, wanted);
                case "!=" -> !found.equals(BY_VALUE, wanted);
                default -> order != null && (order == 0 ? op.endsWith("=") : op.startsWith(order < 0 ? "<" : ">"));
            };
        };
    }

    private static @Nullable Integer order(JsonNode a, JsonNode b) {
        if (a.isNumber() && b.isNumber()) {
            return a.decimalValue().compareTo(b.decimalValue());
        }
        return a.isTextual() && b.isTextual() ? Position.compareText(a.textValue(), b.textValue()) : null;
    }
}
