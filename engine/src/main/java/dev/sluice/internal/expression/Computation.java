package dev.sluice.internal.expression;

import dev.sluice.internal.expression.feel.Evaluation;
import dev.sluice.internal.expression.feel.Evaluator;
import dev.sluice.internal.expression.feel.syntax.UnaryTests;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Several values and tests that are computed together, on one budget. What they give keeps its FEEL type, so that a date
 * can be compared as one, until {@link #plain} makes JSON of it.
 */
public final class Computation {
    private final Scope scope;
    private final Evaluation evaluation;

    private Computation(Scope scope, Evaluation evaluation) {
        this.scope = scope;
        this.evaluation = evaluation;
    }

    /**
     * Gives what {@code work} does, which may be run several times and must have no effect.
     *
     * @param name what a failure of no one part is reported under
     */
    public static <T> T run(String name, Scope scope, Function<Computation, T> work) throws ExpressionException {
        try {
            return PartFailed.naming(
                    () -> name,
                    () -> Evaluator.run(
                            () -> name, scope, evaluation -> work.apply(new Computation(scope, evaluation))));
        } catch (PartFailed e) {
            throw e.checked();
        }
    }

    public @Nullable Object value(Value value) {
        return Values.computeTyped(value, scope, evaluation);
    }

    /** From now on expressions see these, in place of any variables of the same names. */
    public void bind(Map<String, @Nullable Object> values) {
        evaluation.bind(values);
    }

    public boolean matches(@Nullable Object input, UnaryTests cell, Supplier<String> text) {
        return PartFailed.naming(text, () -> evaluation.matches(input, cell));
    }

    /** An empty map, paid for from the budget. */
    public Map<String, @Nullable Object> newMap(int size) {
        return evaluation.newMap(size);
    }

    public boolean same(@Nullable Object left, @Nullable Object right) {
        return evaluation.same(left, right);
    }

    public @Nullable Object plain(@Nullable Object typed) {
        return evaluation.plain(typed);
    }
}
