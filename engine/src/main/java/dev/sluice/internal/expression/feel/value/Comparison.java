package dev.sluice.internal.expression.feel.value;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Equality and order. Points in time compare as instants, whatever their zones, and to the millisecond. */
public final class Comparison {
    private static final int NANOS_PER_MILLI = 1_000_000;

    private Comparison() {}

    /** FEEL's {@code =}, which fails for values of different kinds, unless one is null. */
    public static boolean equal(@Nullable Object left, @Nullable Object right, Budget budget) {
        if (!haveEquality(left, right)) {
            throw incomparable(left, right);
        }
        return same(left, right, budget);
    }

    public static boolean haveEquality(@Nullable Object left, @Nullable Object right) {
        return left == null || right == null || alike(left, right);
    }

    /** As {@link #equal}, but values of different kinds just differ, as the items of a list do. */
    public static boolean same(@Nullable Object left, @Nullable Object right, Budget budget) {
        budget.step();
        if (left == null || right == null || !alike(left, right)) {
            return left == null && right == null;
        }
        return switch (left) {
            case String text -> {
                budget.scan(Math.min(text.length(), ((String) right).length()));
                yield text.equals(right);
            }
            case Boolean truth -> truth.equals(right);
            case Closure function -> function.equals(right);
            case Range range -> sameRange(range, (Range) right, budget);
            case List<?> items -> sameItems(items, (List<?>) right, budget);
            case Map<?, ?> fields -> sameFields(fields, (Map<?, ?>) right, budget);
            default -> order(left, right, budget) == 0;
        };
    }

    public static int order(@Nullable Object left, @Nullable Object right, Budget budget) {
        if (left == null || right == null || !alike(left, right)) {
            throw incomparable(left, right);
        }
        return switch (left) {
            case Number number -> Decimals.of(number, budget).compareTo(Decimals.of((Number) right, budget));
            case String text -> byCodePoint(text, (String) right, budget);
            case LocalDate date -> date.compareTo((LocalDate) right);
            case Duration duration -> duration.compareTo((Duration) right);
            case Period months -> Long.compare(months.toTotalMonths(), ((Period) right).toTotalMonths());
            case Temporal time -> moment(time).compareTo(moment(right));
            case ZonedTime time -> moment(time).compareTo(moment(right));
            default -> throw incomparable(left, right);
        };
    }

    /** Text that two values share exactly if they are the {@link #same}. */
    public static String identity(@Nullable Object value, Budget budget) {
        TextBuilder identity = new TextBuilder(budget);
        identify(value, identity, budget);
        return identity.build();
    }

    private static void identify(@Nullable Object value, TextBuilder out, Budget budget) {
        switch (value) {
            case null -> out.add("null");
            case String text -> out.add(text.length() + "\"").add(text);
            case Number number ->
                out.add(Decimals.of(number, budget).stripTrailingZeros().toString());
            case Period months -> out.add("M" + months.toTotalMonths());
            case LocalDate date -> out.add("D" + date);
            case Temporal time -> out.add(time.getClass().getSimpleName() + moment(time));
            case ZonedTime time -> out.add("T" + moment(time));
            case Range range -> {
                out.add("R" + range.relation() + range.startIncluded() + range.endIncluded());
                identify(Arrays.asList(range.start(), range.end()), out, budget);
            }
            case List<?> items -> {
                out.add("[");
                items.forEach(item -> identify(item, out, budget));
                out.add("]");
            }
            case Map<?, ?> fields -> {
                out.add("{");
                budget.steps(8L * fields.size());
                fields.keySet().stream().map(String::valueOf).sorted().forEach(name -> {
                    identify(name, out, budget);
                    identify(fields.get(name), out, budget);
                });
                out.add("}");
            }
            case Closure function -> throw new FeelFailure("Functions cannot be told apart");
            default -> out.add(value.toString());
        }
        out.add(",");
    }

    /** A time without a zone is not comparable to one with. */
    private static boolean alike(Object left, Object right) {
        if (left.getClass() == right.getClass()) {
            return true;
        }
        Kind kind = Kind.of(left);
        return kind == Kind.of(right) && kind != Kind.TIME && kind != Kind.DATE_TIME;
    }

    private static Instant moment(Object time) {
        return switch (time) {
            case ZonedDateTime zoned -> zoned.toInstant().truncatedTo(ChronoUnit.MILLIS);
            case LocalDateTime local -> local.toInstant(ZoneOffset.UTC).truncatedTo(ChronoUnit.MILLIS);
            case ZonedTime zoned -> Instant.ofEpochMilli(Math.floorDiv(zoned.utcNanos(), NANOS_PER_MILLI));
            default -> Instant.ofEpochMilli(((LocalTime) time).toNanoOfDay() / NANOS_PER_MILLI);
        };
    }

    private static int byCodePoint(String left, String right, Budget budget) {
        int shorter = Math.min(left.length(), right.length());
        int at = 0;
        while (at < shorter && left.charAt(at) == right.charAt(at)) {
            at++;
        }
        budget.scan(at);
        return at == shorter
                ? Integer.compare(left.length(), right.length())
                : Integer.compare(left.codePointAt(at), right.codePointAt(at));
    }

    private static boolean sameRange(Range left, Range right, Budget budget) {
        return left.relation() == right.relation()
                && left.startIncluded() == right.startIncluded()
                && left.endIncluded() == right.endIncluded()
                && same(left.start(), right.start(), budget)
                && same(left.end(), right.end(), budget);
    }

    private static boolean sameItems(List<?> left, List<?> right, Budget budget) {
        return left.size() == right.size()
                && IntStream.range(0, left.size()).allMatch(i -> same(left.get(i), right.get(i), budget));
    }

    private static boolean sameFields(Map<?, ?> left, Map<?, ?> right, Budget budget) {
        return left.size() == right.size()
                && left.entrySet().stream().allMatch(field -> {
                    budget.scan(String.valueOf(field.getKey()).length());
                    return right.containsKey(field.getKey())
                            && same(field.getValue(), right.get(field.getKey()), budget);
                });
    }

    private static FeelFailure incomparable(@Nullable Object left, @Nullable Object right) {
        return new FeelFailure("Can't compare " + Texts.describe(left) + " with " + Texts.describe(right));
    }
}
