package dev.sluice.internal.expression.feel.syntax;

import dev.sluice.internal.expression.feel.function.Builtin;
import dev.sluice.internal.expression.feel.value.Arithmetic;
import dev.sluice.internal.expression.feel.value.Relation;
import dev.sluice.internal.expression.feel.value.Type;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A node of an expression's tree. */
public sealed interface Expr {
    /** The name under which a test such as {@code ? > 3} sees what is tested. */
    String INPUT = "?";

    record Constant(@Nullable Object value) implements Expr {}

    record Name(String name) implements Expr {}

    record Path(Expr of, String name) implements Expr {}

    record Filter(Expr list, Expr condition) implements Expr {}

    record ListOf(List<Expr> items) implements Expr {}

    record ContextOf(List<Entry> entries) implements Expr {}

    record Entry(String name, Expr value) {}

    record Interval(boolean startIncluded, Expr start, Expr end, boolean endIncluded) implements Expr {}

    /** A range such as {@code < 5}. */
    record Bound(Relation relation, Expr endpoint) implements Expr {}

    record Negation(Expr operand) implements Expr {}

    record Computation(Arithmetic operator, Expr left, Expr right) implements Expr {}

    record Compare(Relation relation, Expr left, Expr right) implements Expr {}

    /** {@code or} if one true side decides, and {@code and} if one false side does. */
    record Junction(boolean decidedBy, Expr left, Expr right) implements Expr {}

    record Between(Expr value, Expr least, Expr most) implements Expr {}

    record In(Expr value, List<UnaryTest> tests) implements Expr {}

    /** A value to equal, a range or list to be in, or a condition on {@link #INPUT}. */
    record UnaryTest(Expr expr, boolean readsInput) {}

    record InstanceOf(Expr value, Type type) implements Expr {}

    record If(Expr condition, Expr then, Expr otherwise) implements Expr {}

    record For(List<Iteration> iterations, Expr body) implements Expr {}

    /** {@code some} if one true condition decides, and {@code every} if one false condition does. */
    record Quantified(boolean decidedBy, List<Iteration> iterations, Expr condition) implements Expr {}

    /** Over a list or, with {@code last}, from one number or date to another. */
    record Iteration(String name, Expr source, @Nullable Expr last) {}

    record Lambda(List<String> parameters, List<Type> types, Expr body) implements Expr {}

    /**
     * A call by name.
     *
     * @param names one for each argument, or none if they are given by position
     * @param builtin what is called unless the expression has defined a function of that name
     */
    record Call(
            String function,
            List<Expr> arguments,
            List<String> names,
            @Nullable Builtin builtin) implements Expr {}

    /** A call of the function that an expression gives. */
    record Invocation(Expr function, List<Expr> arguments, List<String> names) implements Expr {}

    default List<Expr> children() {
        return switch (this) {
            case Constant constant -> List.of();
            case Name name -> List.of();
            case Path path -> List.of(path.of);
            case Filter filter -> List.of(filter.list, filter.condition);
            case ListOf list -> list.items;
            case ContextOf context -> context.entries.stream().map(Entry::value).toList();
            case Interval interval -> List.of(interval.start, interval.end);
            case Bound bound -> List.of(bound.endpoint);
            case Negation negation -> List.of(negation.operand);
            case Computation computation -> List.of(computation.left, computation.right);
            case Compare compare -> List.of(compare.left, compare.right);
            case Junction junction -> List.of(junction.left, junction.right);
            case Between between -> List.of(between.value, between.least, between.most);
            case In in -> concat(Stream.of(in.value), in.tests.stream().map(UnaryTest::expr));
            case InstanceOf test -> List.of(test.value);
            case If choice -> List.of(choice.condition, choice.then, choice.otherwise);
            case For loop -> concat(sources(loop.iterations), Stream.of(loop.body));
            case Quantified loop -> concat(sources(loop.iterations), Stream.of(loop.condition));
            case Lambda function -> List.of(function.body);
            case Call call -> call.arguments;
            case Invocation call -> concat(Stream.of(call.function), call.arguments.stream());
        };
    }

    private static Stream<Expr> sources(List<Iteration> iterations) {
        return iterations.stream().flatMap(each -> Stream.concat(Stream.of(each.source), Stream.ofNullable(each.last)));
    }

    private static List<Expr> concat(Stream<Expr> first, Stream<Expr> second) {
        return Stream.concat(first, second).toList();
    }
}
