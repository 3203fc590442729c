package dev.sluice.internal.expression;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.internal.expression.feel.Evaluation;
import dev.sluice.internal.expression.feel.Evaluator;
import dev.sluice.internal.expression.feel.syntax.Syntax;
import dev.sluice.internal.expression.feel.value.FeelFailure;
import dev.sluice.internal.json.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Compiles the fields of a flow into values. */
public final class Values {
    private Values() {}

    /** Throws {@link IllegalArgumentException} if an expression in it is malformed. */
    public static Value of(JsonNode node) {
        return of(node, (path, reason) -> {
            throw new IllegalArgumentException(reason);
        });
    }

    /** Reports each malformed expression, with its JSON Pointer below {@code node}. The value is then of no use. */
    public static Value of(JsonNode node, BiConsumer<String, String> malformed) {
        return compile(node, JsonPointer::empty, malformed);
    }

    public static boolean isExpression(JsonNode node) {
        return node.isTextual() && node.textValue().startsWith("=");
    }

    private static Value compile(JsonNode node, Supplier<JsonPointer> path, BiConsumer<String, String> malformed) {
        if (!holdsExpression(node)) {
            return new Literal(node.isTextual() ? node.textValue() : Json.parse(Json.write(node)));
        }
        if (node.isArray()) {
            return new Items(
                    node,
                    IntStream.range(0, node.size())
                            .mapToObj(i -> compile(node.get(i), () -> path.get().appendIndex(i), malformed))
                            .toList());
        }
        if (node.isObject()) {
            Map<String, Value> fields = new LinkedHashMap<>();
            node.forEachEntry((name, field) ->
                    fields.put(name, compile(field, () -> path.get().appendProperty(name), malformed)));
            return new Fields(node, fields);
        }
        try {
            return new Expression(
                    node.textValue(), Syntax.parse(node.textValue().substring(1)));
        } catch (FeelFailure e) {
            malformed.accept(
                    path.get().toString(),
                    "`" + Wording.shorten(node.textValue(), 200) + "` is not a valid expression: "
                            + Wording.shorten(e.reason(), 300));
            return new Items(node, List.of());
        }
    }

    private static boolean holdsExpression(JsonNode node) {
        return isExpression(node) || node.valueStream().anyMatch(Values::holdsExpression);
    }

    private static @Nullable Object compute(Value part, Scope scope, Evaluation evaluation) {
        return part instanceof Computed computed
                ? computed.compute(scope, evaluation)
                : ((Literal) part).evaluate(scope);
    }

    /** As {@link #compute}, but what a whole expression gives keeps its FEEL type. */
    static @Nullable Object computeTyped(Value value, Scope scope, Evaluation evaluation) {
        return value instanceof Expression expression
                ? PartFailed.naming(value::text, () -> evaluation.evaluateTyped(expression.syntax))
                : compute(value, scope, evaluation);
    }

    /** All the expressions of one value share a budget, or a list of them could take any amount. */
    private interface Computed extends Value {
        @Nullable
        Object compute(Scope scope, Evaluation evaluation);

        @Override
        default @Nullable Object evaluate(Scope scope) throws ExpressionException {
            try {
                return Evaluator.run(this::text, scope, evaluation -> compute(scope, evaluation));
            } catch (PartFailed e) {
                throw e.checked();
            }
        }

        @Override
        default boolean isLiteral() {
            return false;
        }
    }

    private record Expression(String text, Syntax syntax) implements Computed {
        @Override
        public @Nullable Object compute(Scope scope, Evaluation evaluation) {
            return PartFailed.naming(this::text, () -> evaluation.evaluate(syntax));
        }
    }

    private record Items(JsonNode source, List<Value> items) implements Computed {
        @Override
        public Object compute(Scope scope, Evaluation evaluation) {
            List<@Nullable Object> results = new ArrayList<>(items.size());
            for (Value item : items) {
                results.add(Values.compute(item, scope, evaluation));
            }
            return results;
        }

        @Override
        public String text() {
            return Json.write(source);
        }
    }

    private record Fields(JsonNode source, Map<String, Value> fields) implements Computed {
        @Override
        public Object compute(Scope scope, Evaluation evaluation) {
            Map<String, @Nullable Object> results = new LinkedHashMap<>();
            for (Map.Entry<String, Value> field : fields.entrySet()) {
                results.put(field.getKey(), Values.compute(field.getValue(), scope, evaluation));
            }
            return results;
        }

        @Override
        public String text() {
            return Json.write(source);
        }
    }
}
