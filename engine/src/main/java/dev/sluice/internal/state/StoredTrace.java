package dev.sluice.internal.state;

import org.jspecify.annotations.Nullable;

/** A W3C trace context as one text: its {@code traceparent} and then, if it has one, a space and its {@code tracestate}. */
public final class StoredTrace {
    /** What the standard asks to be passed on. Past it, whole entries are dropped from the end. */
    private static final int MOST_STATE_CHARS = 512;

    private StoredTrace() {}

    public static String of(String parent, @Nullable String state) {
        String kept = state == null ? "" : state;
        if (kept.length() > MOST_STATE_CHARS) {
            kept = kept.substring(0, Math.max(0, kept.lastIndexOf(',', MOST_STATE_CHARS)));
        }
        return kept.isEmpty() ? parent : parent + " " + kept;
    }

    public static @Nullable String parentOf(@Nullable String trace) {
        return trace == null ? null : trace.split(" ", 2)[0];
    }

    public static @Nullable String stateOf(@Nullable String trace) {
        return trace == null || !trace.contains(" ") ? null : trace.split(" ", 2)[1];
    }
}
