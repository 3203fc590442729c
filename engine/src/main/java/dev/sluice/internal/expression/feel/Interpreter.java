package dev.sluice.internal.expression.feel;

import dev.sluice.SluiceException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Period;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.camunda.feel.api.EvaluationFailureType;
import org.camunda.feel.context.VariableProvider;
import org.camunda.feel.impl.interpreter.EvalContext;
import org.camunda.feel.impl.interpreter.EvaluationFailureCollector;
import org.camunda.feel.impl.interpreter.FeelInterpreter;
import org.camunda.feel.syntaxtree.Addition;
import org.camunda.feel.syntaxtree.AtLeastOne;
import org.camunda.feel.syntaxtree.Conjunction;
import org.camunda.feel.syntaxtree.ConstContext;
import org.camunda.feel.syntaxtree.ConstList;
import org.camunda.feel.syntaxtree.Disjunction;
import org.camunda.feel.syntaxtree.Division;
import org.camunda.feel.syntaxtree.EveryItem;
import org.camunda.feel.syntaxtree.Exp;
import org.camunda.feel.syntaxtree.Exponentiation;
import org.camunda.feel.syntaxtree.Filter;
import org.camunda.feel.syntaxtree.For;
import org.camunda.feel.syntaxtree.FunctionInvocation;
import org.camunda.feel.syntaxtree.Multiplication;
import org.camunda.feel.syntaxtree.Ref;
import org.camunda.feel.syntaxtree.SomeItem;
import org.camunda.feel.syntaxtree.UnaryTestExpression;
import org.camunda.feel.syntaxtree.Val;
import org.camunda.feel.syntaxtree.ValDayTimeDuration;
import org.camunda.feel.syntaxtree.ValNumber;
import org.camunda.feel.syntaxtree.ValYearMonthDuration;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.jdk.javaapi.CollectionConverters;

/** One evaluation. The library calls {@link #eval} for every node of the tree, which is where limits are held. */
final class Interpreter extends FeelInterpreter {
    /** Twice what a tree can have, so that only recursion gets here. */
    private static final int MAX_DEPTH = 400;

    private final FeelExpression.Inputs inputs;
    private final Budget budget;
    private final Loops loops;
    private final Map<String, Option<Object>> variables = new HashMap<>();
    private @Nullable Exp current;
    private @Nullable String lastMissing;
    private int depth;

    /** An operand that has been evaluated already. */
    private record Known(Val value) implements Exp {}

    Interpreter(FeelExpression.Inputs inputs) {
        super(Vals.MAPPER);
        this.inputs = inputs;
        this.budget = new Budget(inputs.limits());
        this.loops = new Loops(this, budget);
    }

    @Nullable
    Object run(Exp tree) {
        // The library throws on an interrupt and clears it, which would pass for a fault of the expression.
        boolean interrupted = Thread.interrupted();
        try {
            return Vals.plain(eval(
                    tree,
                    new EvalContext(Vals.MAPPER, new Variables(), new Functions(inputs, budget), new Failures())));
        } catch (StackOverflowError e) {
            throw new FeelFailure("It recurses too deeply");
        } catch (FeelFailure | SluiceException e) {
            throw e;
        } catch (Exception e) {
            if (e instanceof InterruptedException) {
                interrupted = true;
                return run(tree);
            }
            throw new FeelFailure(Objects.requireNonNullElse(e.getMessage(), e.toString()));
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    @Override
    public Val eval(Exp exp, EvalContext context) {
        budget.step();
        if (depth >= MAX_DEPTH) {
            throw new FeelFailure("It recurses too deeply");
        }
        Exp outer = current;
        current = exp;
        depth++;
        try {
            return dispatch(exp, context);
        } finally {
            current = outer;
            depth--;
        }
    }

    private Val dispatch(Exp exp, EvalContext context) {
        return switch (exp) {
            case Known known -> known.value();
            case For loop -> loops.collect(loop, context);
            case SomeItem some -> loops.seek(true, some.iterators(), some.condition(), context);
            case EveryItem every -> loops.seek(false, every.iterators(), every.condition(), context);
            case Filter filter -> loops.filter(filter, context);
            case Multiplication product -> multiply(eval(product.x(), context), eval(product.y(), context), context);
            case Division quotient -> divide(eval(quotient.x(), context), eval(quotient.y(), context), context);
            case Exponentiation power -> raise(eval(power.x(), context), eval(power.y(), context), context);
            case Addition sum -> weighed(super.eval(exp, context));
            case ConstList list -> weighed(super.eval(exp, context));
            case ConstContext map -> weighed(super.eval(exp, context));
            case FunctionInvocation call -> weighed(super.eval(exp, context));
            default -> super.eval(exp, context);
        };
    }

    private Val weighed(Val value) {
        budget.weigh(value);
        return value;
    }

    // The library does the arithmetic of durations in ints: it takes 1.5 for 1, and overflows at 25 days.
    private Val multiply(Val x, Val y, EvalContext context) {
        if (x instanceof ValDayTimeDuration duration && y instanceof ValNumber factor) {
            return duration(millis(duration).multiply(factor.value().bigDecimal()));
        }
        if (x instanceof ValYearMonthDuration duration && y instanceof ValNumber factor) {
            BigDecimal months = factor.value()
                    .bigDecimal()
                    .multiply(BigDecimal.valueOf(duration.value().toTotalMonths()));
            return new ValYearMonthDuration(
                    Period.ofMonths(months.toBigInteger().intValueExact()).normalized());
        }
        if (x instanceof ValNumber && (y instanceof ValDayTimeDuration || y instanceof ValYearMonthDuration)) {
            return multiply(y, x, context);
        }
        return weighed(super.eval(new Multiplication(new Known(x), new Known(y)), context));
    }

    private Val divide(Val x, Val y, EvalContext context) {
        if (x instanceof ValDayTimeDuration duration && y instanceof ValNumber) {
            return duration(((ValNumber) divide(Vals.of(millis(duration)), y, context))
                    .value()
                    .bigDecimal());
        }
        if (x instanceof ValDayTimeDuration a && y instanceof ValDayTimeDuration b) {
            return divide(Vals.of(millis(a)), Vals.of(millis(b)), context);
        }
        if (x instanceof ValYearMonthDuration a && y instanceof ValYearMonthDuration b) {
            return divide(Vals.of(a.value().toTotalMonths()), Vals.of(b.value().toTotalMonths()), context);
        }
        return weighed(super.eval(new Division(new Known(x), new Known(y)), context));
    }

    private Val raise(Val x, Val y, EvalContext context) {
        if (y instanceof ValNumber exponent
                && exponent.value().isWhole()
                && !exponent.value().isValidInt()) {
            throw new FeelFailure("The exponent is too large");
        }
        return weighed(super.eval(new Exponentiation(new Known(x), new Known(y)), context));
    }

    private static BigDecimal millis(ValDayTimeDuration duration) {
        return BigDecimal.valueOf(duration.value().toMillis());
    }

    private static Val duration(BigDecimal millis) {
        return new ValDayTimeDuration(
                Duration.ofMillis(millis.setScale(0, RoundingMode.HALF_UP).longValueExact()));
    }

    /** Converts a variable when it is first read. */
    private final class Variables implements VariableProvider {
        @Override
        public Option<Object> getVariable(String name) {
            return variables.computeIfAbsent(name, unread -> {
                long start = System.nanoTime();
                Object value = inputs.variables().apply(name);
                budget.excuseSince(start);
                return value == null ? Option.empty() : Option.apply(Vals.of(value));
            });
        }

        /** Naming the variables here would have the library read them all. */
        @Override
        public scala.collection.Iterable<String> keys() {
            return CollectionConverters.asScala(List.<String>of());
        }
    }

    /** The library notes a failure and goes on with null. Here it ends the evaluation, unless null is the answer. */
    private final class Failures extends EvaluationFailureCollector {
        @Override
        public void addFailure(EvaluationFailureType type, String message) {
            if (type instanceof EvaluationFailureType.NO_VARIABLE_FOUND$
                    || type instanceof EvaluationFailureType.NO_CONTEXT_ENTRY_FOUND$) {
                if (current instanceof Ref ref) {
                    lastMissing = ref.names().mkString(".");
                }
                return;
            }
            // `null or true` is true, and `4 in [1, 2]` compares 4 with the list itself on its way to false.
            if (current instanceof Disjunction
                    || current instanceof Conjunction
                    || current instanceof AtLeastOne
                    || current instanceof UnaryTestExpression) {
                return;
            }
            throw new FeelFailure(
                    lastMissing != null && message.contains("null")
                            ? message + " (" + lastMissing + " is null or missing)"
                            : message);
        }
    }
}
