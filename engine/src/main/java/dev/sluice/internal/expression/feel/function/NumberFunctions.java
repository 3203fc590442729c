package dev.sluice.internal.expression.feel.function;

import dev.sluice.internal.expression.feel.value.Budget;
import dev.sluice.internal.expression.feel.value.Decimals;
import dev.sluice.internal.expression.feel.value.FeelFailure;
import dev.sluice.internal.json.Numbers;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Period;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Functions on one or two numbers. */
final class NumberFunctions {
    /** The exponents that FEEL's numbers can have. */
    private static final int LEAST_SCALE = -6111;

    private static final int MOST_SCALE = 6176;
    private static final int STEPS_PER_ROUNDING = 8;
    private static final int STEPS_PER_ROOT = 200;

    static final List<Builtin> ALL = List.of(
            new Builtin("decimal(n, scale, mode?)", in -> round(in, mode(in))),
            new Builtin("floor(n, +scale|scala?)", in -> round(in, RoundingMode.FLOOR)),
            new Builtin("ceiling(n, scale?)", in -> round(in, RoundingMode.CEILING)),
            new Builtin("round up(n, scale)", in -> round(in, RoundingMode.UP)),
            new Builtin("round down(n, scale)", in -> round(in, RoundingMode.DOWN)),
            new Builtin("round half up(n, scale)", in -> round(in, RoundingMode.HALF_UP)),
            new Builtin("round half down(n, +scale|scala)", in -> round(in, RoundingMode.HALF_DOWN)),
            new Builtin("abs(n|number)", NumberFunctions::abs),
            new Builtin("modulo(dividend, divisor)", in -> modulo(in.number(0), in.number(1), in.budget())),
            new Builtin("sqrt(number)", in -> in.number(0).signum() < 0 ? null : root(in.number(0), in.budget())),
            new Builtin("log(number)", in -> inBinary(in, StrictMath::log)),
            new Builtin("exp(number)", in -> inBinary(in, StrictMath::exp)),
            new Builtin("odd(number)", in -> parity(in).compareTo(BigDecimal.ONE) == 0),
            new Builtin("even(number)", in -> parity(in).signum() == 0),
            new Builtin("+to number(value)", NumberFunctions::toNumber),
            new Builtin("number(from, grouping separator?, decimal separator?)", NumberFunctions::number));

    private NumberFunctions() {}

    static BigDecimal root(BigDecimal number, Budget budget) {
        budget.steps(STEPS_PER_ROOT);
        return number.sqrt(Decimals.PRECISION);
    }

    private static BigDecimal round(Arguments in, RoundingMode mode) {
        BigDecimal number = in.number(0);
        long scale = in.has(1) ? in.whole(1) : 0;
        if (scale < LEAST_SCALE || scale > MOST_SCALE) {
            throw in.expected("a scale from " + LEAST_SCALE + " to " + MOST_SCALE, in.get(1));
        }
        in.budget().steps(STEPS_PER_ROUNDING + Math.abs(scale));
        boolean onlyZerosAndTooMany = scale >= number.scale()
                && Numbers.digits(number) + scale - Math.max(number.scale(), 0) > Numbers.MAX_DIGITS;
        return onlyZerosAndTooMany ? number : Decimals.checked(number.setScale((int) scale, mode));
    }

    private static RoundingMode mode(Arguments in) {
        String name = in.textOr(2, RoundingMode.HALF_EVEN.name());
        return Arrays.stream(RoundingMode.values())
                .filter(mode -> mode.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> in.expected("one of " + Arrays.toString(RoundingMode.values()), name));
    }

    private static Object abs(Arguments in) {
        return switch (in.single(0)) {
            case Duration duration -> duration.abs();
            case Period months -> months.toTotalMonths() < 0 ? months.negated() : months;
            case null, default -> in.number(0).abs();
        };
    }

    /** Has the sign of the divisor. */
    private static BigDecimal modulo(BigDecimal dividend, BigDecimal divisor, Budget budget) {
        if (divisor.signum() == 0) {
            throw new FeelFailure("Can't divide by zero");
        }
        budget.steps(STEPS_PER_ROUNDING);
        return Decimals.checked(dividend.subtract(divisor.multiply(dividend.divide(divisor, 0, RoundingMode.FLOOR))));
    }

    private static BigDecimal parity(Arguments in) {
        return modulo(in.number(0), BigDecimal.TWO, in.budget());
    }

    private static BigDecimal inBinary(Arguments in, DoubleUnaryOperator function) {
        in.budget().steps(STEPS_PER_ROUNDING);
        return Decimals.ofDouble(function.applyAsDouble(in.number(0).doubleValue()));
    }

    private static BigDecimal number(Arguments in) {
        String grouping = separator(in, 1, Set.of(" ", ",", "."));
        String decimal = separator(in, 2, Set.of(",", "."));
        if (grouping != null && grouping.equals(decimal)) {
            throw new FeelFailure("number() needs two separators that differ");
        }
        String text = in.text(0);
        in.budget().steps(text.length());
        text = grouping == null ? text : text.replace(grouping, "");
        return Decimals.parse(decimal == null ? text : text.replace(decimal, "."));
    }

    private static @Nullable String separator(Arguments in, int place, Set<String> allowed) {
        if (in.get(place) != null && !allowed.contains(in.text(place))) {
            throw in.expected("a comma or a point, or for grouping a space,", in.get(place));
        }
        return in.get(place) == null ? null : in.text(place);
    }

    private static Object toNumber(Arguments in) {
        Object value = in.get(0);
        if (value == null || value.equals("")) {
            return BigDecimal.ZERO;
        }
        Object number = value instanceof String ? number(in) : in.number(0);
        if (number == null) {
            throw new FeelFailure("to number() takes a number, text that is one, or null");
        }
        return number;
    }
}
