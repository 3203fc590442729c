package dev.sluice.internal.expression;

import dev.sluice.Limits;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What an expression can see. */
public interface Scope {
    /** The variable's plain JSON value, or null if it is null or missing. */
    @Nullable
    Object variable(String name);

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
