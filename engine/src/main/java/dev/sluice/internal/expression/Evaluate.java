package dev.sluice.internal.expression;

import dev.sluice.Limits;
import dev.sluice.internal.json.Json;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Evaluates a value that must be of a certain type. */
public final class Evaluate {
    private Evaluate() {}

    public static boolean condition(Value value, Scope scope) throws ExpressionException {
        return as(value, scope, result -> expect(result, Boolean.class, "true or false"));
    }

    /** A number, true and false count as their JSON text. */
    public static String text(Value value, Scope scope) throws ExpressionException {
        return as(
                value,
                scope,
                result -> result instanceof Number || result instanceof Boolean
                        ? Json.write(result)
                        : expect(result, String.class, "text"));
    }

    public static String key(Value value, Scope scope) throws ExpressionException {
        return as(value, scope, result -> toKey(result, scope));
    }

    /** One key, or the distinct keys of a list that is not empty. */
    public static List<String> keys(Value value, Scope scope) throws ExpressionException {
        return as(
                value,
                scope,
                result -> result instanceof List<?> list && !list.isEmpty()
                        ? list.stream()
                                .map(item -> toKey(item, scope))
                                .distinct()
                                .toList()
                        : List.of(toKey(result, scope)));
    }

    public static List<@Nullable Object> list(Value value, Scope scope) throws ExpressionException {
        List<?> items = as(value, scope, result -> expect(result, List.class, "a list"));
        return Collections.<@Nullable Object>unmodifiableList(items);
    }

    public static Map<String, @Nullable Object> object(Value value, Scope scope) throws ExpressionException {
        Map<?, ?> fields = as(value, scope, result -> expect(result, Map.class, "a map"));
        Map<String, @Nullable Object> copy = new LinkedHashMap<>();
        fields.forEach((name, field) -> copy.put(String.valueOf(name), field));
        return copy;
    }

    public static Span duration(Value value, Scope scope) throws ExpressionException {
        return value instanceof Literal literal
                        && literal.span() != null
                        && !literal.span().working()
                ? literal.span()
                : as(value, scope, result -> Span.parse(durationText(result)));
    }

    /** It may be in working time. */
    static Span anyDuration(Value value, Scope scope) throws ExpressionException {
        return value instanceof Literal literal && literal.span() != null
                ? literal.span()
                : as(value, scope, result -> Span.parseAny(durationText(result)));
    }

    private static String durationText(@Nullable Object result) {
        return expect(result, String.class, "a duration with a unit, such as 90s or 5d");
    }

    public static Instant instant(Value value, Scope scope) throws ExpressionException {
        return as(value, scope, result -> {
            Instant time = Moments.parse(expect(result, String.class, "a date or date-time"), scope.zone());
            int lastYear = scope.limits().get(Limits.Name.DUE_YEAR);
            int year = time.atZone(ZoneOffset.UTC).getYear();
            if (year < 0 || year > lastYear) {
                throw new IllegalArgumentException(
                        "A due time must be in the years 0 to " + lastYear + " (the limit DUE_YEAR)");
            }
            // Stores keep milliseconds, and no timer may fire early.
            return time.plusNanos(999_999).truncatedTo(ChronoUnit.MILLIS);
        });
    }

    static <T> T as(Value value, Scope scope, Function<@Nullable Object, T> conversion) throws ExpressionException {
        Object result = value.evaluate(scope);
        try {
            return conversion.apply(result);
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new ExpressionException(value, String.valueOf(e.getMessage()));
        }
    }

    private static String toKey(@Nullable Object result, Scope scope) {
        return Keys.check(Keys.of(result), scope.limits());
    }

    private static <T> T expect(@Nullable Object result, Class<T> type, String expected) {
        if (result == null || !type.isInstance(result)) {
            throw new IllegalArgumentException("Expected " + expected + ", but got " + Wording.describe(result));
        }
        return type.cast(result);
    }
}
