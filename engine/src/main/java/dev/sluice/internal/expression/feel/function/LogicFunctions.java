package dev.sluice.internal.expression.feel.function;

import dev.sluice.internal.expression.feel.value.Comparison;
import dev.sluice.internal.expression.feel.value.FeelFailure;
import dev.sluice.internal.expression.feel.value.ZonedTime;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Functions on truth and on null. */
final class LogicFunctions {
    static final List<Builtin> ALL = List.of(
            new Builtin("not(negand)", in -> in.single(0) instanceof Boolean truth ? Boolean.valueOf(!truth) : null),
            new Builtin("all(list...)", in -> seek(false, in)),
            new Builtin("and(list...)", in -> seek(false, in)),
            new Builtin("any(list...)", in -> seek(true, in)),
            new Builtin("or(list...)", in -> seek(true, in)),
            new Builtin("+is(value1, value2)", LogicFunctions::is),
            new Builtin("is defined(value)", in -> in.get(0) != null),
            new Builtin("+has value(value)", in -> hasValue(in.get(0))),
            new Builtin("+to boolean(value)", LogicFunctions::toBoolean),
            new Builtin("get or else(value, default)", in -> in.get(0) == null ? in.get(1) : in.get(0)),
            new Builtin("assert(value, condition, cause?)", LogicFunctions::check));

    private LogicFunctions() {}

    /** One item that is the sought truth decides. Otherwise one that is no truth at all leaves the answer open. */
    private static @Nullable Object seek(boolean sought, Arguments in) {
        List<?> items = in.list(0);
        in.budget().steps(items.size());
        if (items.contains(sought)) {
            return sought;
        }
        return items.stream().allMatch(Boolean.class::isInstance) ? Boolean.valueOf(!sought) : null;
    }

    /** Unlike {@code =}, tells the same instant in two zones apart. */
    private static Object is(Arguments in) {
        Object first = in.get(0);
        return (first instanceof ZonedDateTime || first instanceof ZonedTime)
                ? first.equals(in.get(1))
                : Comparison.same(first, in.get(1), in.budget());
    }

    private static @Nullable Object check(Arguments in) {
        if (!Objects.equals(in.get(1), true)) {
            throw new FeelFailure(in.textOr(2, "The condition is not fulfilled"));
        }
        return in.get(0);
    }

    private static boolean hasValue(@Nullable Object value) {
        return switch (value) {
            case null -> false;
            case String text -> !text.isEmpty();
            case List<?> list -> !list.isEmpty();
            case Map<?, ?> map -> !map.isEmpty();
            default -> true;
        };
    }

    private static Object toBoolean(Arguments in) {
        return switch (hasValue(in.get(0)) ? in.get(0) : null) {
            case null -> false;
            case Boolean truth -> truth;
            case String text -> text.equalsIgnoreCase("true");
            default -> throw new FeelFailure("to boolean() takes true, false, text or null");
        };
    }
}
