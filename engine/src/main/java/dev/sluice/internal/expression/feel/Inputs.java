package dev.sluice.internal.expression.feel;

import dev.sluice.Limits;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** All that an evaluation can reach. */
public interface Inputs {
    /** The variable's plain JSON value, or null if it is null or missing. */
    @Nullable
    Object variable(String name);

    /** The variable as JSON text, if it is kept so. It is then parsed within the expression's limit on memory. */
    default @Nullable String variableJson(String name) {
        return null;
    }

    Set<String> variableNames();

    /** What {@code business key()} gives: that of the instance, if there is one and it has one. */
    default @Nullable String businessKey() {
        return null;
    }

    /** What {@code now()} gives. */
    Instant now();

    ZoneId zone();

    Limits limits();
}
