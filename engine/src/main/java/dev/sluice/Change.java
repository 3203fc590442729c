package dev.sluice;

import org.jspecify.annotations.Nullable;

/** One difference between two flows, at a JSON Pointer, with plain JSON values. */
public record Change(
        String path,
        Kind kind,
        @Nullable Object before,
        @Nullable Object after) {
    /** Tells a null from an absent value. */
    public enum Kind {
        ADDED,
        REMOVED,
        CHANGED
    }
}
