package dev.sluice.internal.decision;

import dev.sluice.Limits;
import dev.sluice.Limits.Name;
import dev.sluice.SluiceException;
import dev.sluice.internal.json.Json;
import java.nio.charset.StandardCharsets;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Holds names and values to the limits, alike for what callers send and what flows compute. */
public record Bounds(Limits limits) {
    /** Checks a key, an id or a variable's name. */
    public String name(String what, String text) {
        if (text.isEmpty()) {
            throw Rejections.badRequest("The " + what + " is empty");
        }
        if (!isStorable(text)) {
            throw Rejections.badRequest(
                    "The " + what + " " + Rejections.quote(text) + " holds U+0000 or half of a surrogate pair");
        }
        atMost(Name.NAME_BYTES, bytes(text), "bytes in the " + what + " " + Rejections.quote(text));
        return text;
    }

    /** Whether every store can hold the text outside JSON. */
    public static boolean isStorable(String text) {
        return text.codePoints().noneMatch(point -> point == 0 || Character.getType(point) == Character.SURROGATE);
    }

    /** Gives the value as JSON text. */
    public String value(String what, @Nullable Object value) {
        String json = within(Name.VARIABLE_BYTES, what, value);
        atMost(Name.NESTING_LEVELS, Json.depth(json), "levels of nesting in the " + what);
        return json;
    }

    /** Gives the value as JSON text, of which no more is ever written than the limit allows. */
    public String within(Name limit, String what, @Nullable Object value) {
        try {
            return Json.writeWithin(value, limits.get(limit))
                    .orElseThrow(() -> new SluiceException(
                            SluiceException.Code.TOO_LARGE,
                            "There are too many bytes in the " + what + ": the limit " + limit + " is "
                                    + limits.get(limit)));
        } catch (IllegalArgumentException e) {
            throw Rejections.badRequest("The " + what + " cannot be stored as JSON: " + e.getMessage());
        }
    }

    public String variable(String name, @Nullable Object value) {
        return value("variable " + Rejections.quote(name("variable name", name)), value);
    }

    /** Gives each value as JSON text. */
    public Map<String, String> variables(Map<?, ? extends @Nullable Object> values) {
        count(values.size());
        Map<String, String> texts = new LinkedHashMap<>();
        long size = 0;
        for (Map.Entry<?, ? extends @Nullable Object> entry : values.entrySet()) {
            String name = String.valueOf(entry.getKey());
            String json = variable(name, entry.getValue());
            size += bytes(name) + bytes(json);
            total(size);
            texts.put(name, json);
        }
        return texts;
    }

    /** Gives an event's data as JSON text, having checked that its fields could become variables. */
    public String eventData(@Nullable Object data) {
        String json = value("event's data", data);
        Json.forEachField(json, field -> name("name of a field of the event's data", field));
        return json;
    }

    public void total(long bytes) {
        atMost(Name.INSTANCE_VARIABLES_BYTES, bytes, "bytes in the instance's variables");
    }

    void count(int variables) {
        atMost(Name.INSTANCE_VARIABLES, variables, "variables in the instance");
    }

    public void atMost(Name limit, long found, String what) {
        if (found > limits.get(limit)) {

            throw new SluiceException(
                    SluiceException.Code.TOO_LARGE,
                    "There are " + found + " " + what + ", but the limit " + limit + " is " + limits.get(limit));
        }
    }

    /** The last moment at which anything may be due. */
    public long latestDue() {
        return ZonedDateTime.of(limits.get(Name.DUE_YEAR) + 1, 1, 1, 0, 0, 0, 0, ZoneOffset.UTC)
                        .toInstant()
                        .toEpochMilli()
                - 1;
    }

    public static long size(Map<String, String> variables) {
        long bytes = 0;
        for (Map.Entry<String, String> variable : variables.entrySet()) {
            bytes += bytes(variable.getKey()) + bytes(variable.getValue());
        }
        return bytes;
    }

    public static long bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8).length;
    }
}
