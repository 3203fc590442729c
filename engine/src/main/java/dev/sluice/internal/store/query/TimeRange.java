package dev.sluice.internal.store.query;

import org.jspecify.annotations.Nullable;

/** From {@code from}, inclusive, to {@code before}, exclusive. A missing time is only in {@link #ANY}. */
public record TimeRange(long from, long before) {
    public static final TimeRange ANY = new TimeRange(Long.MIN_VALUE, Long.MAX_VALUE);

    public boolean contains(@Nullable Long time) {
        return time == null ? equals(ANY) : from <= time && time < before;
    }
}
