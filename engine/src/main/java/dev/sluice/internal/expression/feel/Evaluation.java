package dev.sluice.internal.expression.feel;

import dev.sluice.internal.expression.feel.syntax.Syntax;
import dev.sluice.internal.expression.feel.syntax.UnaryTests;
import dev.sluice.internal.expression.feel.value.Budget;
import dev.sluice.internal.expression.feel.value.Comparison;
import dev.sluice.internal.expression.feel.value.FeelFailure;
import dev.sluice.internal.expression.feel.value.JsonValues;
import java.time.DateTimeException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One try at evaluating some expressions, which share a budget and the variables that they have read. */
public final class Evaluation {
    private final Inputs inputs;
    private final Budget budget;
    private final boolean hasLargestStack;
    private final Map<String, @Nullable Object> variables = new HashMap<>();
    private Map<String, @Nullable Object> bound = Map.of();
    private Names outermost = Names.none();

    Evaluation(Inputs inputs, Budget budget, boolean hasLargestStack) {
        this.inputs = inputs;
        this.budget = budget;
        this.hasLargestStack = hasLargestStack;
    }

    /** Gives a plain JSON value, or throws {@link FeelFailure}. */
    public @Nullable Object evaluate(Syntax expression) {
        return interpret(interpreter -> JsonValues.plain(interpreter.eval(expression.tree(), outermost), budget));
    }

    /** As {@link #evaluate}, but a date stays a date. The value is of use only within this evaluation. */
    public @Nullable Object evaluateTyped(Syntax expression) {
        return interpret(interpreter -> interpreter.eval(expression.tree(), outermost));
    }

    public boolean matches(@Nullable Object input, UnaryTests cell) {
        return Objects.equals(interpret(interpreter -> interpreter.matches(input, cell, outermost)), true);
    }

    /** Whether two values are equal, as the items of a list are. */
    public boolean same(@Nullable Object left, @Nullable Object right) {
        return Comparison.same(left, right, budget);
    }

    public Map<String, @Nullable Object> newMap(int size) {
        return budget.map(size);
    }

    public @Nullable Object plain(@Nullable Object typed) {
        return interpret(interpreter -> JsonValues.plain(typed, budget));
    }

    /** From now on expressions see these, in place of any variables of the same names. */
    public void bind(Map<String, @Nullable Object> values) {
        bound = values;
        outermost = new Names.Fields(values, null);
    }

    boolean knows(String name) {
        return bound.containsKey(name) || inputs.variableNames().contains(name);
    }

    private @Nullable Object interpret(Function<Interpreter, @Nullable Object> work) {
        budget.beginExpression();
        long mark = budget.mark();
        Interpreter interpreter = new Interpreter(this, budget);
        try {
            Object result = work.apply(interpreter);
            budget.settleDeeply(mark, result);
            return result;
        } catch (StackOverflowError e) {
            throw hasLargestStack ? new FeelFailure(Interpreter.TOO_DEEP) : new Budget.Outgrown();
        } catch (FeelFailure e) {
            throw interpreter.explained(e);
        } catch (ArithmeticException | DateTimeException | IllegalArgumentException | IndexOutOfBoundsException e) {
            // The JDK refuses a date that does not exist, a number out of range, or a group that a pattern lacks.
            throw new FeelFailure(Objects.requireNonNullElse(e.getMessage(), e.toString()));
        }
    }

    Inputs inputs() {
        return inputs;
    }

    @Nullable
    Object variable(String name) {
        Object value = variables.get(name);
        if (value == null && !variables.containsKey(name)) {
            long mark = budget.mark();
            String json = inputs.variableJson(name);
            value = json == null ? inputs.variable(name) : JsonValues.read(json, budget);
            budget.keep(mark);
            variables.put(name, value);
        }
        return value;
    }
}
