package dev.sluice.internal.expression.feel.value;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** FEEL's contexts, which are maps that keep the order of their fields. */
public final class Contexts {
    private Contexts() {}

    /** Gives a copy that may be changed until it is handed on. */
    public static Map<String, @Nullable Object> copy(Map<?, ?> fields, Budget budget) {
        Map<String, @Nullable Object> copy = budget.map(fields.size());
        fields.forEach((name, value) -> copy.put(String.valueOf(name), value));
        return copy;
    }

    public static void put(Map<String, @Nullable Object> fields, String name, @Nullable Object value, Budget budget) {
        budget.scan(name.length());
        budget.hold(fields.containsKey(name) ? 0 : Heap.ENTRY);
        fields.put(name, value);
    }
}
