package dev.sluice.internal.expression.feel;

import dev.sluice.internal.expression.feel.syntax.Expr;
import dev.sluice.internal.expression.feel.value.Budget;
import dev.sluice.internal.expression.feel.value.Comparison;
import dev.sluice.internal.expression.feel.value.Decimals;
import dev.sluice.internal.expression.feel.value.FeelFailure;
import dev.sluice.internal.expression.feel.value.Range;
import dev.sluice.internal.json.Numbers;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.AbstractList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** FEEL's loops and filters, taken one item at a time, so that no range or combination is ever built in memory. */
final class Loops {
    private final Interpreter interpreter;
    private final Budget budget;

    Loops(Interpreter interpreter, Budget budget) {
        this.interpreter = interpreter;
        this.budget = budget;
    }

    /** The body sees the results so far as {@code partial}. */
    List<?> collect(Expr.For loop, Names names) {
        List<@Nullable Object> results = budget.list(0);
        each(loop.iterations(), 0, names, inner -> {
            long mark = budget.mark();
            budget.hold(Prefix.BYTES);
            Object result = interpreter.eval(loop.body(), inner.with("partial", new Prefix(results, results.size())));
            budget.settleDeeply(mark, result);
            budget.add(results, result);
            return true;
        });
        return results;
    }

    /** As a chain of {@code or} or {@code and}: a condition that is null leaves the answer open, unless another decides. */
    @Nullable
    Boolean seek(Expr.Quantified loop, Names names) {
        boolean[] open = {false};
        boolean decided = !each(loop.iterations(), 0, names, inner -> {
            Object condition = interpreter.eval(loop.condition(), inner);
            open[0] |= condition == null;
            return condition == null || Interpreter.isTrue(condition) != loop.decidedBy();
        });
        return (!decided && open[0]) ? null : Boolean.valueOf(decided == loop.decidedBy());
    }

    /** {@code list[2]} picks an item, and {@code list[item > 2]} keeps those for which the condition is true. */
    @Nullable
    Object filter(Expr.Filter filter, Names names) {
        Object source = interpreter.eval(filter.list(), names);
        if (source == null) {
            throw FeelFailure.expected("a list", null);
        }
        List<?> items = source instanceof List<?> list ? list : List.of(source);
        if (items.isEmpty()) {
            return isIndex(filter.condition(), names) ? null : items;
        }
        List<@Nullable Object> kept = budget.list(0);
        for (Object item : items) {
            budget.iterate();
            Names inner = names.with("item", item);
            Object verdict =
                    interpreter.eval(filter.condition(), item instanceof Map<?, ?> fields ? inner.with(fields) : inner);
            if (verdict instanceof Number position) {
                long index = whole(position) > 0 ? whole(position) - 1 : items.size() + whole(position);
                return index >= 0 && index < items.size() ? items.get((int) index) : null;
            }
            if (Interpreter.isTrue(verdict)) {
                budget.add(kept, item);
            }
        }
        return kept;
    }

    private boolean isIndex(Expr condition, Names names) {
        try {
            return interpreter.eval(condition, names) instanceof Number;
        } catch (FeelFailure needsAnItem) {
            return false;
        }
    }

    /** Runs the body for each combination until it answers false, and tells whether it never did. */
    private boolean each(List<Expr.Iteration> iterations, int level, Names names, Predicate<Names> body) {
        if (level == iterations.size()) {
            return body.test(names);
        }
        Expr.Iteration iteration = iterations.get(level);
        for (Object item : source(iteration, names)) {
            budget.iterate();
            if (!each(iterations, level + 1, names.with(iteration.name(), item), body)) {
                return false;
            }
        }
        return true;
    }

    private Iterable<?> source(Expr.Iteration iteration, Names names) {
        Object source = interpreter.eval(iteration.source(), names);
        if (iteration.last() != null) {
            return sequence(source, interpreter.eval(iteration.last(), names), 0, 0);
        }
        if (source instanceof Range range
                && range.relation() == null
                && Comparison.order(range.start(), range.end(), budget) <= 0) {
            return sequence(range.start(), range.end(), range.startIncluded() ? 0 : 1, range.endIncluded() ? 0 : 1);
        }
        if (source instanceof List<?> items) {
            return items;
        }
        throw FeelFailure.expected("a list", source);
    }

    /** Whole numbers or days, upwards or downwards, less so many at each end. */
    private Iterable<?> sequence(@Nullable Object from, @Nullable Object to, int skippedFirst, int skippedLast) {
        boolean days = from instanceof LocalDate && to instanceof LocalDate;
        long first = days && from instanceof LocalDate date ? date.toEpochDay() : whole(from);
        long last = days && to instanceof LocalDate date ? date.toEpochDay() : whole(to);
        long count = Math.addExact(Math.absExact(Math.subtractExact(last, first)), 1);
        budget.expectIterations(count);
        Iterable<Object> items = () -> LongStream.range(skippedFirst, count - skippedLast)
                .map(i -> first <= last ? first + i : first - i)
                .<Object>mapToObj(each -> days ? LocalDate.ofEpochDay(each) : Numbers.plain(BigDecimal.valueOf(each)))
                .iterator();
        return items;
    }

    private long whole(@Nullable Object value) {
        if (value instanceof Number number) {
            BigDecimal decimal = Decimals.of(number, budget);
            if (Decimals.isWhole(decimal) && decimal.toBigInteger().bitLength() < Long.SIZE) {
                return decimal.longValue();
            }
        }
        throw FeelFailure.expected("a whole number", value);
    }

    /** The start of a list that only grows. */
    private static final class Prefix extends AbstractList<@Nullable Object> {
        static final int BYTES = 24;

        private final List<@Nullable Object> items;
        private final int size;

        Prefix(List<@Nullable Object> items, int size) {
            this.items = items;
            this.size = size;
        }

        @Override
        public @Nullable Object get(int index) {
            return items.get(Objects.checkIndex(index, size));
        }

        @Override
        public int size() {
            return size;
        }
    }
}
