package dev.sluice.internal.expression.feel.value;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What {@code instance of} asks for, and what a parameter may be declared as. */
public sealed interface Type {
    /** Null conforms to every type, though it is an instance of none. */
    boolean admits(@Nullable Object value, Budget budget);

    default boolean hasInstance(@Nullable Object value, Budget budget) {
        return admits(value, budget) && (value != null || equals(new Plain(Kind.NULL)));
    }

    static Type named(String name) {
        return switch (name) {
            case "Any" -> new Any();
            case "null" -> new Plain(Kind.NULL);
            case "date time" -> new Plain(Kind.DATE_TIME);
            case "year-month-duration" -> new Plain(Kind.MONTHS);
            case "day-time-duration" -> new Plain(Kind.DURATION);
            default ->
                Arrays.stream(Kind.values())
                        .filter(kind -> kind.typeName().equals(name))
                        .<Type>map(Plain::new)
                        .findFirst()
                        .orElse(new Unknown(name));
        };
    }

    record Any() implements Type {
        @Override
        public boolean admits(@Nullable Object value, Budget budget) {
            return true;
        }
    }

    record Plain(Kind kind) implements Type {
        @Override
        public boolean admits(@Nullable Object value, Budget budget) {
            return value == null || Kind.of(value) == kind;
        }
    }

    /** Flows that name one have been published, so it can only fail when it is asked. */
    record Unknown(String name) implements Type {
        @Override
        public boolean admits(@Nullable Object value, Budget budget) {
            throw new FeelFailure("There is no type " + name);
        }
    }

    record ListOf(Type item) implements Type {
        @Override
        public boolean admits(@Nullable Object value, Budget budget) {
            if (!(value instanceof List<?> items)) {
                return value == null;
            }
            budget.steps(items.size());
            return items.stream().allMatch(each -> item.admits(each, budget));
        }
    }

    record RangeOf(Type point) implements Type {
        @Override
        public boolean admits(@Nullable Object value, Budget budget) {
            return value == null || (value instanceof Range range && point.admits(range.endpoint(), budget));
        }
    }

    record ContextOf(Map<String, Type> fields) implements Type {
        @Override
        public boolean admits(@Nullable Object value, Budget budget) {
            if (!(value instanceof Map<?, ?> map)) {
                return value == null;
            }
            budget.steps(fields.size());
            return fields.entrySet().stream()
                    .allMatch(field -> map.containsKey(field.getKey())
                            && field.getValue().admits(map.get(field.getKey()), budget));
        }
    }
}
