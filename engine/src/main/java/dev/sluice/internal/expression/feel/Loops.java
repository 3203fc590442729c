package dev.sluice.internal.expression.feel;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.camunda.feel.context.FunctionProvider;
import org.camunda.feel.context.VariableProvider;
import org.camunda.feel.impl.interpreter.EvalContext;
import org.camunda.feel.syntaxtree.Exp;
import org.camunda.feel.syntaxtree.Filter;
import org.camunda.feel.syntaxtree.For;
import org.camunda.feel.syntaxtree.IterationContext;
import org.camunda.feel.syntaxtree.Val;
import org.camunda.feel.syntaxtree.ValBoolean;
import org.camunda.feel.syntaxtree.ValContext;
import org.camunda.feel.syntaxtree.ValList;
import org.camunda.feel.syntaxtree.ValNumber;
import scala.Option;
import scala.Tuple2;
import scala.jdk.javaapi.CollectionConverters;

/** FEEL's loops, taken one item at a time. The library would first build every range and combination in memory. */
final class Loops {
    private final Interpreter interpreter;
    private final Budget budget;

    Loops(Interpreter interpreter, Budget budget) {
        this.interpreter = interpreter;
        this.budget = budget;
    }

    /** The results of a {@code for} so far, which its body sees as {@code partial}. */
    private final class Results implements VariableProvider {
        private final List<Val> items = new ArrayList<>();
        private long size;

        void add(Val item) {
            size += budget.weigh(item);
            budget.checkSize(size);
            items.add(item);
        }

        @Override
        public Option<Object> getVariable(String name) {
            return name.equals("partial") ? Option.apply(Vals.list(items)) : Option.empty();
        }

        @Override
        public scala.collection.Iterable<String> keys() {
            return CollectionConverters.asScala(List.of("partial"));
        }
    }

    Val collect(For loop, EvalContext context) {
        Results results = new Results();
        EvalContext partial = new EvalContext(
                Vals.MAPPER, results, FunctionProvider.EmptyFunctionProvider$.MODULE$, context.failureCollector());
        each(CollectionConverters.asJava(loop.iterators()), context.merge(partial), inner -> {
            results.add(interpreter.eval(loop.exp(), inner));
            return true;
        });
        return Vals.list(results.items);
    }

    /** {@code some} seeks a true condition, and {@code every} a false one. */
    Val seek(
            boolean sought,
            scala.collection.immutable.List<Tuple2<String, Exp>> iterators,
            Exp condition,
            EvalContext context) {
        boolean found = !each(
                CollectionConverters.asJava(iterators),
                context,
                inner -> truth(interpreter.eval(condition, inner)) != sought);
        return new ValBoolean(found == sought);
    }

    /** {@code list[2]} picks an item, and {@code list[item > 2]} keeps those for which the condition is true. */
    Val filter(Filter filter, EvalContext context) {
        List<Val> items = items(filter.list(), context);
        if (items.isEmpty()) {
            return isIndex(filter.filter(), context) ? Vals.NULL : Vals.list(items);
        }
        List<Val> kept = new ArrayList<>();
        for (Val item : items) {
            budget.iterate();
            EvalContext inner = with(context, "item", item);
            Val verdict = interpreter.eval(
                    filter.filter(), item instanceof ValContext fields ? inner.merge(fields.context()) : inner);
            if (verdict instanceof ValNumber index) {
                return pick(items, whole(index));
            }
            if (!verdict.equals(Vals.NULL) && truth(verdict)) {
                kept.add(item);
            }
        }
        return Vals.list(kept);
    }

    private boolean isIndex(Exp filter, EvalContext context) {
        try {
            return interpreter.eval(filter, context) instanceof ValNumber;
        } catch (FeelFailure needsAnItem) {
            return false;
        }
    }

    private static Val pick(List<Val> items, long position) {
        long index = position > 0 ? position - 1 : items.size() + position;
        return index >= 0 && index < items.size() ? items.get((int) index) : Vals.NULL;
    }

    /** Runs the body for each combination until it answers false, and tells whether it never did. */
    private boolean each(List<Tuple2<String, Exp>> iterators, EvalContext context, Predicate<EvalContext> body) {
        if (iterators.isEmpty()) {
            return body.test(context);
        }
        var rest = iterators.subList(1, iterators.size());
        for (Val item : source(iterators.getFirst()._2(), context)) {
            budget.iterate();
            if (!each(rest, with(context, iterators.getFirst()._1(), item), body)) {
                return false;
            }
        }
        return true;
    }

    private Iterable<Val> source(Exp source, EvalContext context) {
        if (!(source instanceof IterationContext range)) {
            return items(source, context);
        }
        long first = whole(interpreter.eval(range.start(), context));
        long last = whole(interpreter.eval(range.end(), context));
        long count = Math.addExact(Math.absExact(Math.subtractExact(last, first)), 1);
        budget.checkIterations(count);
        return () -> LongStream.range(0, count)
                .mapToObj(i -> Vals.of(first <= last ? first + i : first - i))
                .iterator();
    }

    private List<Val> items(Exp exp, EvalContext context) {
        Val value = interpreter.eval(exp, context);
        if (value instanceof ValList list) {
            return Vals.items(list);
        }
        throw new FeelFailure("Expected a list but found '" + value + "'");
    }

    private static long whole(Val value) {
        if (value instanceof ValNumber number && number.value().isValidLong()) {
            return number.value().longValue();
        }
        throw new FeelFailure("Expected a whole number but found '" + value + "'");
    }

    private static boolean truth(Val value) {
        if (value instanceof ValBoolean truth) {
            return truth.value();
        }
        throw new FeelFailure("Expected true or false but found '" + value + "'");
    }

    private static EvalContext with(EvalContext context, String name, Val value) {
        return context.add(new Tuple2<>(name, value));
    }
}
