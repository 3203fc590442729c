package dev.sluice.internal.store.row;

import java.util.List;

/** A read of many whole rows ends at its limit, or sooner if they are large. */
public final class Batch {
    /** No large row is read once a batch has this many: a 128th of the heap, within bounds. */
    public static final long MOST_BYTES = Math.clamp(Runtime.getRuntime().maxMemory() / 128, 1 << 20, 8 << 20);

    private Batch() {}

    /** Whether there may be more rows than these. */
    public static boolean isFull(List<? extends StoredRow> rows, int limit) {
        return rows.size() >= limit || mayBeCut(rows);
    }

    /** Whether the read may have ended early, for the rows' size. */
    public static boolean mayBeCut(List<? extends StoredRow> rows) {
        return StoredRow.bytesOf(rows) >= MOST_BYTES;
    }
}
