package dev.sluice.internal.history;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.sluice.internal.json.Json;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Users' data in an event: JSON text, which is stored as it is. */
public record RawJson(@JsonValue @JsonRawValue String text) {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static RawJson read(@Nullable Object value) {
        return new RawJson(Json.write(value));
    }

    /** Null for null, in Java or in JSON, as an event leaves out a field that has nothing to say. */
    public static @Nullable RawJson unlessNull(@Nullable String text) {
        return text == null || text.equals("null") ? null : new RawJson(text);
    }

    public static String textOf(@Nullable RawJson value) {
        return value == null ? "null" : value.text;
    }

    /** By name, or null if there are none. */
    public static @Nullable Map<String, RawJson> of(Map<String, String> variables) {
        Map<String, RawJson> values = new TreeMap<>();
        variables.forEach((name, json) -> values.put(name, new RawJson(json)));
        return values.isEmpty() ? null : values;
    }

    public static Map<String, String> textsOf(@Nullable Map<String, RawJson> values) {
        Map<String, String> texts = new HashMap<>();
        if (values != null) {
            values.forEach((name, value) -> texts.put(name, textOf(value)));
        }
        return texts;
    }

    static long lengthOf(@Nullable RawJson value) {
        return value == null ? 0 : value.text.length();
    }

    static long lengthOf(@Nullable Map<String, RawJson> values) {
        return values == null
                ? 0
                : values.values().stream().mapToLong(RawJson::lengthOf).sum();
    }
}
