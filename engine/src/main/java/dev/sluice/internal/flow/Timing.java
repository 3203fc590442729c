package dev.sluice.internal.flow;

import dev.sluice.internal.expression.Value;
import org.jspecify.annotations.Nullable;

/**
 * When a timer is due. With neither {@code after} nor {@code at}, the first firing is one {@code every} after entry.
 *
 * @param times the most firings, the first included; null for no bound
 */
public record Timing(
        @Nullable Value after,
        @Nullable Value at,
        @Nullable Value every,
        @Nullable Integer times) implements Catch.Cause {}
