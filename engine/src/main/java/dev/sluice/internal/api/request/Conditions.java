package dev.sluice.internal.api.request;

import dev.sluice.internal.decision.Bounds;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.state.Times;
import dev.sluice.internal.store.query.TimeRange;
import dev.sluice.internal.store.query.VariableFilter;
import java.math.BigDecimal;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The conditions that several queries have. */
public final class Conditions {
    private Conditions() {}

    public static VariableFilter variable(Bounds bounds, String name, @Nullable Object value) {
        String json = bounds.variable(name, value);
        return Json.parse(json) instanceof Number
                ? new VariableFilter(
                        name, new BigDecimal(json).stripTrailingZeros().toPlainString(), true)
                : new VariableFilter(name, json, false);
    }

    public static TimeRange range(@Nullable Instant from, @Nullable Instant before) {
        return new TimeRange(
                from == null ? Long.MIN_VALUE : millis(from), before == null ? Long.MAX_VALUE : millis(before));
    }

    /** Rounded up, and held to a range that every store takes. */
    public static long millis(Instant time) {
        long farthestSecond = 1L << 42;
        return Math.abs(time.getEpochSecond()) > farthestSecond
                ? Long.signum(time.getEpochSecond()) * farthestSecond * 1_000
                : Times.dueMillis(time);
    }
}
