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

    /** What {@code now()} gives. */
    Instant now();

    ZoneId zone();

    Limits limits();
}
