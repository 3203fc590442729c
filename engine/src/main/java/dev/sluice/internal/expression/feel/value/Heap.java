package dev.sluice.internal.expression.feel.value;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The bytes that values take on a 64-bit JVM with compressed references, rounded up. */
public final class Heap {
    /** A list grows by half, and for a moment has both arrays. */
    static final int GROWING_SLOT = 10;

    /** An entry of a linked map, and its share of the table. */
    public static final int ENTRY = 56;

    /** A closure, a range, or a date and time with its parts. */
    public static final int OBJECT = 96;

    private Heap() {}

    public static long text(long length) {
        return 48 + 2 * length;
    }

    static long list(long size) {
        return 48 + 4 * size;
    }

    static long map(long size) {
        return 88 + ENTRY * size;
    }

    /** Whether the value refers to no other. */
    static boolean isFlat(@Nullable Object value) {
        return switch (value) {
            case null -> true;
            case Number number -> true;
            case Boolean truth -> true;
            default ->
                !(value instanceof List || value instanceof Map || value instanceof Range || value instanceof Closure);
        };
    }

    public static long flat(@Nullable Object value) {
        return switch (value) {
            case null -> 0;
            case Boolean truth -> 0;
            case Integer small -> 16;
            case Long small -> 24;
            case BigDecimal decimal -> decimal.precision() <= 18 ? 40 : 104 + decimal.precision() / 2;
            case BigInteger large -> 64 + large.bitLength() / 8;
            case String text -> text(text.length());
            default -> OBJECT;
        };
    }

    /** Counts a shared part each time, and gives up once it has found {@code enough}. */
    static long deep(@Nullable Object value, long enough, Budget budget) {
        budget.step();
        if (isFlat(value)) {
            return flat(value);
        }
        long bytes = enough;
        if (value instanceof List<?> items) {
            bytes = list(0) + (long) GROWING_SLOT * items.size();
            for (int i = 0; i < items.size() && bytes < enough; i++) {
                bytes += deep(items.get(i), enough - bytes, budget);
            }
        } else if (value instanceof Map<?, ?> fields) {
            bytes = map(fields.size());
            for (var entries = fields.entrySet().iterator(); entries.hasNext() && bytes < enough; ) {
                Map.Entry<?, ?> field = entries.next();
                bytes += flat(field.getKey()) + deep(field.getValue(), enough - bytes, budget);
            }
        }
        return bytes;
    }
}
