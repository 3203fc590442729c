package dev.sluice.internal.expression.feel;

import dev.sluice.Limits;
import java.time.ZonedDateTime;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.camunda.feel.syntaxtree.Exp;
import org.camunda.feel.syntaxtree.Ref;
import org.jspecify.annotations.Nullable;

/** A parsed expression. It can be evaluated by many threads at once. */
public final class FeelExpression {
    private final Exp tree;

    /**
     * All that an evaluation can reach.
     *
     * @param variables gives a plain JSON value by name, or null
     */
    public record Inputs(
            Function<String, @Nullable Object> variables,
            Supplier<Set<String>> names,
            Supplier<@Nullable String> businessKey,
            Supplier<ZonedDateTime> now,
            Limits limits) {}

    private FeelExpression(Exp tree) {
        this.tree = tree;
    }

    /** Throws {@link FeelFailure} if the text is malformed or calls a function that does not exist. */
    public static FeelExpression parse(String text) {
        return new FeelExpression(Syntax.parse(text));
    }

    /** Gives a plain JSON value, or throws {@link FeelFailure}. */
    public @Nullable Object evaluate(Inputs inputs) {
        if (tree instanceof Ref ref && ref.names().size() == 1) {
            return inputs.variables().apply(ref.names().head());
        }
        return new Interpreter(inputs).run(tree);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof FeelExpression expression && tree.equals(expression.tree);
    }

    @Override
    public int hashCode() {
        return tree.hashCode();
    }
}
