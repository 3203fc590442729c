package dev.sluice.internal.expression.feel.function;

import dev.sluice.internal.expression.feel.value.Budget;
import dev.sluice.internal.expression.feel.value.Decimals;
import dev.sluice.internal.expression.feel.value.FeelFailure;
import dev.sluice.internal.expression.feel.value.Texts;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The arguments of one call. As FEEL has it, a list of one item passes for that item, and an item for such a list. */
record Arguments(String function, List<@Nullable Object> values, Host host) {
    Budget budget() {
        return host.budget();
    }

    /** Whether an optional argument was given, be it as null. */
    boolean has(int place) {
        return place < values.size();
    }

    @Nullable
    Object get(int place) {
        return has(place) ? values.get(place) : null;
    }

    @Nullable
    Object single(int place) {
        return get(place) instanceof List<?> items && items.size() == 1 ? items.getFirst() : get(place);
    }

    String text(int place) {
        return as(single(place), String.class, "text");
    }

    String textOr(int place, String otherwise) {
        return get(place) == null ? otherwise : text(place);
    }

    BigDecimal number(int place) {
        return Decimals.of(as(single(place), Number.class, "a number"), budget());
    }

    /** Drops a fraction, and holds the number to where adding a length cannot overflow. */
    long whole(int place) {
        BigDecimal most = BigDecimal.valueOf(Integer.MAX_VALUE);
        return number(place).min(most).max(most.negate()).longValue();
    }

    List<?> list(int place) {
        Object value = get(place);
        return value == null || value instanceof List ? as(value, List.class, "a list") : List.of(value);
    }

    /** For the functions that FEEL itself lacks, where an item in place of a list is more likely a mistake. */
    List<?> strictList(int place) {
        return as(get(place), List.class, "a list");
    }

    Map<?, ?> context(int place) {
        return as(single(place), Map.class, "a map");
    }

    <T> T as(@Nullable Object value, Class<T> type, String what) {
        if (value == null || !type.isInstance(value)) {
            throw expected(what, value);
        }
        return type.cast(value);
    }

    FeelFailure expected(String what, @Nullable Object found) {
        return new FeelFailure(function + "() expected " + what + " but found " + Texts.describe(found));
    }
}
