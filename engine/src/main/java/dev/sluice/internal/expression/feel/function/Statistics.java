package dev.sluice.internal.expression.feel.function;

import dev.sluice.internal.expression.feel.value.Arithmetic;
import dev.sluice.internal.expression.feel.value.Comparison;
import dev.sluice.internal.expression.feel.value.Decimals;
import dev.sluice.internal.expression.feel.value.Heap;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Functions that sum up a list. Of an empty one, most give null. */
final class Statistics {
    static final List<Builtin> ALL = List.of(
            new Builtin("min(list...)", in -> extreme(in, -1)),
            new Builtin("max(list...)", in -> extreme(in, 1)),
            new Builtin("sum(list...)", in -> fold(in, Arithmetic.ADD)),
            new Builtin("product(list...)", in -> fold(in, Arithmetic.MULTIPLY)),
            new Builtin("mean(list...)", Statistics::mean),
            new Builtin("median(list...)", Statistics::median),
            new Builtin("stddev(list...)", Statistics::deviation),
            new Builtin("mode(list...)", Statistics::mode));

    private Statistics() {}

    private static @Nullable Object extreme(Arguments in, int direction) {
        List<?> items = in.list(0);
        in.budget().steps(items.size());
        Object best = items.isEmpty() ? null : items.getFirst();
        for (Object item : items) {
            if (Integer.signum(Comparison.order(item, best, in.budget())) == direction) {
                best = item;
            }
        }
        return best;
    }

    private static @Nullable BigDecimal fold(Arguments in, Arithmetic operator) {
        BigDecimal result = null;
        for (Object item : in.list(0)) {
            BigDecimal number = number(in, item);
            result = result == null ? number : (BigDecimal) operator.apply(result, number, in.budget());
        }
        return result;
    }

    private static @Nullable BigDecimal mean(Arguments in) {
        BigDecimal sum = fold(in, Arithmetic.ADD);
        return sum == null
                ? null
                : Decimals.divide(sum, BigDecimal.valueOf(in.list(0).size()), in.budget());
    }

    private static @Nullable BigDecimal median(Arguments in) {
        List<BigDecimal> sorted = sorted(in);
        int middle = sorted.size() / 2;
        if (sorted.size() % 2 == 1) {
            return sorted.get(middle);
        }
        return sorted.isEmpty()
                ? null
                : Decimals.divide(sorted.get(middle - 1).add(sorted.get(middle)), BigDecimal.TWO, in.budget());
    }

    /** That of a sample. */
    private static @Nullable BigDecimal deviation(Arguments in) {
        BigDecimal mean = mean(in);
        if (mean == null) {
            return null;
        }
        BigDecimal squares = BigDecimal.ZERO;
        for (Object item : in.list(0)) {
            in.budget().steps(16);
            BigDecimal distance = number(in, item).subtract(mean, Decimals.PRECISION);
            squares = squares.add(distance.multiply(distance, Decimals.PRECISION), Decimals.PRECISION);
        }
        BigDecimal degrees = BigDecimal.valueOf(in.list(0).size() - 1L);
        return NumberFunctions.root(Decimals.divide(squares, degrees, in.budget()), in.budget());
    }

    private static List<BigDecimal> mode(Arguments in) {
        List<BigDecimal> sorted = sorted(in);
        List<BigDecimal> modes = in.budget().list(0);
        int longest = 0;
        for (int from = 0, to = 0; from < sorted.size(); from = to) {
            while (to < sorted.size() && sorted.get(to).compareTo(sorted.get(from)) == 0) {
                to++;
            }
            if (to - from > longest) {
                longest = to - from;
                modes.clear();
            }
            if (to - from == longest) {
                in.budget().add(modes, sorted.get(from));
            }
        }
        return modes;
    }

    private static List<BigDecimal> sorted(Arguments in) {
        List<BigDecimal> numbers = in.budget().list(in.list(0).size());
        for (Object item : in.list(0)) {
            BigDecimal number = number(in, item);
            in.budget().hold(Heap.flat(number));
            numbers.add(number);
        }
        numbers.sort((left, right) -> {
            in.budget().step();
            return Comparison.order(left, right, in.budget());
        });
        return numbers;
    }

    private static BigDecimal number(Arguments in, @Nullable Object item) {
        in.budget().step();
        return Decimals.of(in.as(item, Number.class, "numbers"), in.budget());
    }
}
