package dev.sluice.internal.store.query;

import org.jspecify.annotations.Nullable;

/**
 * A variable has this JSON text. If it is a {@code number}, the text has no trailing zeros in its fraction, and also
 * matches stored text that adds some: 250 matches 250.00.
 */
public record VariableFilter(String name, String json, boolean number) {
    /** For a number: a regular expression, the same in Java, PostgreSQL and MongoDB, for the texts that match. */
    public String numberPattern() {
        return "^" + json.replace(".", "[.]") + (json.contains(".") ? "0*$" : "([.]0+)?$");
    }

    public boolean matches(@Nullable String stored) {
        return stored != null && (number ? stored.matches(numberPattern()) : stored.equals(json));
    }
}
