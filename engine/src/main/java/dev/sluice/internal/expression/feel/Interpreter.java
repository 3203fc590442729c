package dev.sluice.internal.expression.feel;

import dev.sluice.internal.expression.feel.function.Host;
import dev.sluice.internal.expression.feel.syntax.Expr;
import dev.sluice.internal.expression.feel.syntax.Syntax;
import dev.sluice.internal.expression.feel.syntax.UnaryTests;
import dev.sluice.internal.expression.feel.value.Arithmetic;
import dev.sluice.internal.expression.feel.value.Budget;
import dev.sluice.internal.expression.feel.value.Closure;
import dev.sluice.internal.expression.feel.value.Comparison;
import dev.sluice.internal.expression.feel.value.FeelFailure;
import dev.sluice.internal.expression.feel.value.Heap;
import dev.sluice.internal.expression.feel.value.Paths;
import dev.sluice.internal.expression.feel.value.Range;
import dev.sluice.internal.expression.feel.value.Relation;
import dev.sluice.internal.expression.feel.value.Texts;
import dev.sluice.internal.expression.feel.value.Type;
import java.time.ZonedDateTime;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Walks the tree of one expression. */
final class Interpreter implements Host {
    static final String TOO_DEEP = "It recurses too deeply";

    /** Far more than a tree can have, so that only recursion gets here. */
    private static final int MOST_DEPTH = 1_000;

    private static final int LONGEST_RANGE = 4_096;

    private final Evaluation evaluation;
    private final Budget budget;
    private @Nullable Expr lastNull;
    private int depth;

    Interpreter(Evaluation evaluation, Budget budget) {
        this.evaluation = evaluation;
        this.budget = budget;
    }

    @Nullable
    Object eval(Expr expr, Names names) {
        budget.step();
        if (expr instanceof Expr.Constant constant) {
            return constant.value();
        }
        if (expr instanceof Expr.Name name) {
            return noted(expr, lookUp(name.name(), names));
        }
        if (depth >= MOST_DEPTH) {
            throw new FeelFailure(TOO_DEEP);
        }
        long mark = budget.mark();
        depth++;
        try {
            Object value = compute(expr, names);
            budget.settle(mark, value);
            return value;
        } finally {
            depth--;
        }
    }

    private @Nullable Object compute(Expr expr, Names names) {
        return switch (expr) {
            case Expr.Path path -> noted(expr, Paths.follow(eval(path.of(), names), path.name(), budget));
            case Expr.Compare compare ->
                compare.relation().holds(eval(compare.left(), names), eval(compare.right(), names), budget);
            case Expr.Computation computation ->
                computation.operator().apply(eval(computation.left(), names), eval(computation.right(), names), budget);
            case Expr.Junction junction -> junction(junction, names);
            case Expr.Call call -> call(call, names);
            case Expr.If choice ->
                eval(isTrue(eval(choice.condition(), names)) ? choice.then() : choice.otherwise(), names);
            case Expr.ListOf list -> evalAll(list.items(), names);
            case Expr.ContextOf context -> context(context, names);
            case Expr.Filter filter -> new Loops(this, budget).filter(filter, names);
            case Expr.For loop -> new Loops(this, budget).collect(loop, names);
            case Expr.Quantified loop -> new Loops(this, budget).seek(loop, names);
            case Expr.In in -> in(eval(in.value(), names), in.tests(), names);
            case Expr.Between between -> {
                Object value = eval(between.value(), names);
                yield Relation.AT_LEAST.holds(value, eval(between.least(), names), budget)
                        && Relation.AT_MOST.holds(value, eval(between.most(), names), budget);
            }
            case Expr.InstanceOf test -> test.type().hasInstance(eval(test.value(), names), budget);
            case Expr.Negation negation -> Arithmetic.negate(eval(negation.operand(), names), budget);
            case Expr.Interval interval -> held(interval(interval, names));
            case Expr.Bound bound -> held(Range.of(bound.relation(), eval(bound.endpoint(), names)));
            case Expr.Lambda function ->
                held(new Closure(function.parameters(), given -> apply(function, given, names)));
            case Expr.Invocation call -> {
                Object function = eval(call.function(), names);
                if (!(function instanceof Closure closure)) {
                    throw FeelFailure.expected("a function", function);
                }
                yield invoke(closure, evalAll(call.arguments(), names), call.names());
            }
            case Expr.Constant constant -> eval(constant, names);
            case Expr.Name name -> eval(name, names);
        };
    }

    /** Null counts as false. */
    static boolean isTrue(@Nullable Object condition) {
        if (condition != null && !(condition instanceof Boolean)) {
            throw FeelFailure.expected("true or false", condition);
        }
        return Objects.equals(condition, true);
    }

    /** Most failures come of a name that is misspelt or not yet set, so the last that gave null is pointed out. */
    FeelFailure explained(FeelFailure failure) {
        String name = lastNull == null || !failure.reason().contains("null") ? null : spelling(lastNull);
        return name == null ? failure : new FeelFailure(failure.reason() + " (" + name + " is null or missing)");
    }

    private static @Nullable String spelling(Expr reference) {
        if (reference instanceof Expr.Path path) {
            String of = spelling(path.of());
            return of == null ? path.name() : of + "." + path.name();
        }
        return reference instanceof Expr.Name name ? name.name() : null;
    }

    private @Nullable Object noted(Expr reference, @Nullable Object value) {
        if (value == null) {
            lastNull = reference;
        }
        return value;
    }

    private <T> T held(T value) {
        budget.hold(Heap.OBJECT);
        return value;
    }

    private @Nullable Object lookUp(String name, Names names) {
        int links = 0;
        for (Names link = names; link != null; link = link.outer()) {
            Object value = link.own(name);
            if (!Names.UNBOUND.equals(value)) {
                return value;
            }
            if (++links % 8 == 0) {
                budget.step();
            }
        }
        if (name.equals(Expr.INPUT)) {
            throw new FeelFailure("? has a value only in the tests after \"in\"");
        }
        return evaluation.variable(name);
    }

    private List<@Nullable Object> evalAll(List<Expr> exprs, Names names) {
        List<@Nullable Object> values = budget.list(exprs.size());
        for (Expr expr : exprs) {
            values.add(eval(expr, names));
        }
        return values;
    }

    /** Each entry sees those before it, and a function sees itself. */
    private Object context(Expr.ContextOf context, Names names) {
        Map<String, @Nullable Object> fields = budget.map(context.entries().size());
        Names inner = names.with(fields);
        for (Expr.Entry entry : context.entries()) {
            fields.put(entry.name(), eval(entry.value(), inner));
        }
        return fields;
    }

    /** A side that is neither true nor false leaves the answer open, unless the other decides. */
    private @Nullable Boolean junction(Expr.Junction junction, Names names) {
        Boolean decisive = junction.decidedBy();
        Object left = eval(junction.left(), names);
        if (decisive.equals(left)) {
            return decisive;
        }
        Object right = eval(junction.right(), names);
        if (right instanceof Boolean truth && (decisive.equals(truth) || left instanceof Boolean)) {
            return truth;
        }
        return null;
    }

    private Range interval(Expr.Interval interval, Names names) {
        Object start = eval(interval.start(), names);
        Object end = eval(interval.end(), names);
        if (start != null && end != null) {
            Comparison.order(start, end, budget);
        }
        return new Range(interval.startIncluded(), start, end, interval.endIncluded(), null);
    }

    private @Nullable Boolean in(@Nullable Object value, List<Expr.UnaryTest> tests, Names names) {
        boolean open = false;
        for (Expr.UnaryTest test : tests) {
            Object passed = test.readsInput()
                    ? eval(test.expr(), names.with(Expr.INPUT, value))
                    : passes(value, eval(test.expr(), names));
            if (Objects.equals(passed, true)) {
                return true;
            }
            open |= !(passed instanceof Boolean);
        }
        return open ? null : false;
    }

    /** As in DMN, a test that cannot be applied to null leaves the answer open, and no open answer is a match. */
    boolean matches(@Nullable Object input, UnaryTests cell, Names names) {
        boolean open = false;
        for (Expr.UnaryTest test : cell.tests()) {
            refuseUnquotedText(test.expr(), names);
            Boolean passed;
            try {
                passed = in(input, List.of(test), names);
            } catch (FeelFailure e) {
                if (input != null) {
                    throw e;
                }
                passed = null;
            }
            if (Objects.equals(passed, true)) {
                return !cell.negated();
            }
            open |= passed == null;
        }
        return cell.negated() && !open;
    }

    /** YAML takes the quotes off {@code "gold"}, and the rule would then just never match. */
    private void refuseUnquotedText(Expr test, Names names) {
        if (test instanceof Expr.Name word
                && !word.name().equals(Expr.INPUT)
                && lookUp(word.name(), names) == null
                && !evaluation.knows(word.name())) {
            throw new FeelFailure(
                    "There is no variable " + word.name() + "; text in a cell needs double quotes of its own");
        }
    }

    private @Nullable Boolean passes(@Nullable Object value, @Nullable Object test) {
        if (test instanceof Range range && !(value instanceof Range)) {
            return range.includes(value, budget);
        }
        if (test instanceof List<?> items) {
            for (Object item : items) {
                if ((item instanceof Range range && !(value instanceof Range))
                        ? range.includes(value, budget)
                        : Comparison.same(value, item, budget)) {
                    return true;
                }
            }
            return Comparison.same(value, items, budget);
        }
        if (test instanceof Boolean truth && !(value instanceof Boolean)) {
            return truth;
        }
        return Comparison.haveEquality(value, test) ? Boolean.valueOf(Comparison.same(value, test, budget)) : null;
    }

    /** A name that is bound to anything but a fitting function does not hide a built-in one. */
    private @Nullable Object call(Expr.Call call, Names names) {
        List<@Nullable Object> arguments = evalAll(call.arguments(), names);
        for (Names link = names; link != null; link = link.outer()) {
            if (link.own(call.function()) instanceof Closure own
                    && (call.builtin() == null || fits(own, arguments.size(), call.names()))) {
                return invoke(own, arguments, call.names());
            }
        }
        if (call.builtin() == null) {
            throw new FeelFailure("There is no function " + call.function() + "() here");
        }
        return call.builtin().call(arguments, call.names(), this);
    }

    private boolean fits(Closure function, int count, List<String> argumentNames) {
        budget.scan((long) function.parameters().size() * argumentNames.size());
        return argumentNames.isEmpty()
                ? count == function.parameters().size()
                : function.parameters().containsAll(argumentNames);
    }

    private @Nullable Object invoke(Closure function, List<@Nullable Object> arguments, List<String> argumentNames) {
        if (!fits(function, arguments.size(), argumentNames)) {
            throw new FeelFailure("The function takes (" + String.join(", ", function.parameters()) + ")");
        }
        if (argumentNames.isEmpty()) {
            return function.body().apply(arguments);
        }
        List<@Nullable Object> inOrder = budget.list(function.parameters().size());
        for (String parameter : function.parameters()) {
            int place = argumentNames.lastIndexOf(parameter);
            inOrder.add(place < 0 ? null : arguments.get(place));
        }
        return function.body().apply(inOrder);
    }

    private @Nullable Object apply(Expr.Lambda function, List<@Nullable Object> arguments, Names around) {
        long mark = budget.mark();
        Map<String, @Nullable Object> parameters = budget.map(arguments.size());
        for (int i = 0; i < arguments.size(); i++) {
            String name = function.parameters().get(i);
            parameters.put(name, conformed(name, function.types().get(i), arguments.get(i)));
        }
        Object result = eval(function.body(), around.with(parameters));
        budget.settleDeeply(mark, result);
        return result;
    }

    /** A list of one item passes for that item, and an item for such a list. */
    private @Nullable Object conformed(String parameter, Type type, @Nullable Object value) {
        if (type.admits(value, budget)) {
            return value;
        }
        Object converted = value instanceof List<?> items && items.size() == 1
                ? items.getFirst()
                : Collections.singletonList(value);
        if (!type.admits(converted, budget)) {
            throw new FeelFailure("The parameter " + parameter + " cannot be " + Texts.describe(value));
        }
        return converted;
    }

    @Override
    public Budget budget() {
        return budget;
    }

    @Override
    public ZonedDateTime now() {
        return evaluation.inputs().now().atZone(evaluation.inputs().zone());
    }

    @Override
    public @Nullable String businessKey() {
        return evaluation.inputs().businessKey();
    }

    @Override
    public Map<String, @Nullable Object> variables() {
        Set<String> names = evaluation.inputs().variableNames();
        Map<String, @Nullable Object> all = budget.map(names.size());
        budget.steps(8L * names.size());
        names.stream().sorted().forEach(name -> all.put(name, evaluation.variable(name)));
        return all;
    }

    @Override
    public Range range(String text) {
        // Reading is dear: far more so, for each character, than any other work on text.
        budget.steps(64L * text.length());
        budget.hold((long) Heap.OBJECT * text.length());
        if (text.length() <= LONGEST_RANGE
                && Syntax.parse(text).tree() instanceof Expr.Interval interval
                && interval.start() instanceof Expr.Constant start
                && interval.end() instanceof Expr.Constant end
                && Comparison.order(start.value(), end.value(), budget) <= 0) {
            return interval(interval, Names.none());
        }
        throw FeelFailure.expected("an interval from a lower literal to a higher, such as [1..5),", text);
    }
}
