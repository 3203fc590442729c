package dev.sluice.internal.expression.feel.function;

import dev.sluice.internal.expression.feel.value.Contexts;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Functions on maps, and those that tell of the instance. */
final class ContextFunctions {
    static final List<Builtin> ALL = List.of(
            new Builtin("get value(m|context, key|keys)", ContextFunctions::get),
            new Builtin("get entries(m|context)", ContextFunctions::entries),
            new Builtin("context(entries)", ContextFunctions::ofEntries),
            new Builtin("context put(context, key|keys, value)", ContextFunctions::put),
            new Builtin("put(context, key, value)", ContextFunctions::put),
            new Builtin("context merge(contexts...)", ContextFunctions::merge),
            new Builtin("put all(contexts...)", ContextFunctions::merge),
            new Builtin("variables()", in -> in.host().variables()),
            new Builtin("business key()", in -> in.host().businessKey()));

    private ContextFunctions() {}

    /** A list of keys leads into nested maps. */
    private static @Nullable Object get(Arguments in) {
        Object value = in.context(0);
        List<?> keys = in.get(1) instanceof List<?> path ? path : List.of(in.text(1));
        for (Object key : keys) {
            in.budget().scan(key instanceof String name ? name.length() : 0);
            value = value instanceof Map<?, ?> fields && key instanceof String ? fields.get(key) : null;
        }
        return keys.isEmpty() ? null : value;
    }

    private static List<?> entries(Arguments in) {
        Map<?, ?> fields = in.context(0);
        List<Object> entries = in.budget().list(fields.size());
        fields.forEach((name, value) -> {
            Map<String, @Nullable Object> entry = in.budget().map(2);
            entry.put("key", name);
            entry.put("value", value);
            entries.add(entry);
        });
        return entries;
    }

    private static @Nullable Object ofEntries(Arguments in) {
        Map<String, @Nullable Object> fields = in.budget().map(0);
        for (Object item : in.get(0) == null ? Collections.singletonList(null) : in.list(0)) {
            if (!(item instanceof Map<?, ?> entry
                    && entry.get("key") instanceof String name
                    && entry.containsKey("value"))) {
                return null;
            }
            Contexts.put(fields, name, entry.get("value"), in.budget());
        }
        return fields;
    }

    private static @Nullable Object put(Arguments in) {
        Map<?, ?> fields = in.context(0);
        List<?> keys = in.list(1);
        return keys.isEmpty() ? null : put(in, fields, keys, 0);
    }

    /** Makes the maps on the way that are not there. */
    private static Object put(Arguments in, Map<?, ?> fields, List<?> keys, int level) {
        String name = in.as(keys.get(level), String.class, "text as a key");
        Object inner = Objects.requireNonNullElse(fields.get(name), Map.of());
        Object value = level == keys.size() - 1
                ? in.get(2)
                : put(in, in.as(inner, Map.class, "a map on its path"), keys, level + 1);
        Map<String, @Nullable Object> copy = Contexts.copy(fields, in.budget());
        Contexts.put(copy, name, value, in.budget());
        return copy;
    }

    private static @Nullable Object merge(Arguments in) {
        Map<String, @Nullable Object> merged = in.budget().map(0);
        for (Object item : in.list(0)) {
            in.budget().step();
            if (!(item instanceof Map<?, ?> fields)) {
                return null;
            }
            fields.forEach((name, value) -> Contexts.put(merged, String.valueOf(name), value, in.budget()));
        }
        return merged;
    }
}
