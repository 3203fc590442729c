package dev.sluice.internal.expression.feel.value;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalAmount;
import org.jspecify.annotations.Nullable;

/** The operators that compute, on numbers, text, times and durations. */
public enum Arithmetic {
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    RAISE;

    public Object apply(@Nullable Object left, @Nullable Object right, Budget budget) {
        if (left instanceof Number x && right instanceof Number y) {
            return numbers(Decimals.of(x, budget), Decimals.of(y, budget), budget);
        }
        Object result = left == null || right == null ? null : others(left, right, budget);
        if (result != null) {
            return result;
        }
        String x = Texts.describe(left);
        String y = Texts.describe(right);
        throw new FeelFailure(
                switch (this) {
                    case ADD -> "Can't add " + y + " to " + x;
                    case SUBTRACT -> "Can't subtract " + y + " from " + x;
                    case MULTIPLY -> "Can't multiply " + x + " by " + y;
                    case DIVIDE -> "Can't divide " + x + " by " + y;
                    case RAISE -> "Can't raise " + x + " to " + y;
                });
    }

    public static Object negate(@Nullable Object value, Budget budget) {
        return switch (value) {
            case Number number -> Decimals.of(number, budget).negate();
            case Duration duration -> duration.negated();
            case Period months -> months.negated();
            case null, default -> throw FeelFailure.expected("a number or a duration", value);
        };
    }

    private BigDecimal numbers(BigDecimal left, BigDecimal right, Budget budget) {
        return switch (this) {
            case ADD -> Decimals.checked(left.add(right, Decimals.PRECISION));
            case SUBTRACT -> Decimals.checked(left.subtract(right, Decimals.PRECISION));
            case MULTIPLY -> Decimals.checked(left.multiply(right, Decimals.PRECISION));
            case DIVIDE -> Decimals.divide(left, right, budget);
            case RAISE -> Decimals.power(left, right, budget);
        };
    }

    /** Null if the operator is not defined for them. */
    private @Nullable Object others(Object left, Object right, Budget budget) {
        if (this == ADD && left instanceof String x && right instanceof String y) {
            budget.text((long) x.length() + y.length());
            return x + y;
        }
        budget.steps(Temporals.STEPS);
        return switch (this) {
            case ADD -> right instanceof TemporalAmount ? shift(left, right) : shift(right, left);
            case SUBTRACT ->
                right instanceof TemporalAmount ? shift(left, negate(right, budget)) : between(right, left);
            case MULTIPLY -> left instanceof Number ? scale(right, left, budget) : scale(left, right, budget);
            case DIVIDE ->
                left instanceof TemporalAmount && left.getClass() == right.getClass()
                        ? Decimals.divide(length(left), length(right), budget)
                        : scale(left, right, budget);
            case RAISE -> null;
        };
    }

    private static @Nullable Object shift(Object value, Object amount) {
        if (amount instanceof Duration duration) {
            return switch (value) {
                case Duration other -> other.plus(duration);
                case LocalDate date -> date.atStartOfDay().plus(duration).toLocalDate();
                case ZonedTime time -> time.plus(duration);
                case Temporal time -> time.plus(duration);
                default -> null;
            };
        }
        if (amount instanceof Period months) {
            return switch (value) {
                case Period other -> other.plus(months).normalized();
                case LocalTime time -> null;
                case Temporal time -> time.plus(months);
                default -> null;
            };
        }
        return null;
    }

    private static @Nullable Duration between(Object from, Object to) {
        if (from instanceof ZonedTime start && to instanceof ZonedTime end) {
            return Duration.ofNanos(end.utcNanos() - start.utcNanos());
        }
        return asMoment(from) instanceof Temporal start
                        && asMoment(to) instanceof Temporal end
                        && start.getClass() == end.getClass()
                ? Duration.between(start, end)
                : null;
    }

    /** A date stands for its midnight in UTC. */
    private static Object asMoment(Object value) {
        return value instanceof LocalDate date ? date.atStartOfDay(ZoneOffset.UTC) : value;
    }

    /** Parts of a month are dropped, and time is rounded to the finest unit that it has: milliseconds or less. */
    private @Nullable Object scale(Object amount, Object by, Budget budget) {
        if (!(amount instanceof TemporalAmount) || !(by instanceof Number factor)) {
            return null;
        }
        BigDecimal length = numbers(length(amount), Decimals.of(factor, budget), budget);
        if (!(amount instanceof Duration duration)) {
            return Period.ofMonths(length.toBigInteger().intValueExact()).normalized();
        }
        BigDecimal seconds = length.setScale(duration.toNanosPart() % 1_000_000 == 0 ? 3 : 9, RoundingMode.HALF_UP);
        return Duration.ofSeconds(
                seconds.toBigInteger().longValueExact(),
                seconds.remainder(BigDecimal.ONE).movePointRight(9).longValue());
    }

    /** In seconds, or in months. */
    private static BigDecimal length(Object amount) {
        return amount instanceof Duration duration
                ? Temporals.seconds(duration)
                : BigDecimal.valueOf(((Period) amount).toTotalMonths());
    }
}
