package dev.sluice.internal.state;

import org.jspecify.annotations.Nullable;

/** A child's word to its parent's {@code call} step. {@code error} is null if it completed. */
public record EndedChild(
        String instanceId, int index, @Nullable String error) {
    /** The error of one that was cancelled. */
    public static final String CANCELLED = "cancelled";
}
