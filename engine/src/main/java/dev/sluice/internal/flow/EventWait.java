package dev.sluice.internal.flow;

import dev.sluice.internal.expression.Value;
import org.jspecify.annotations.Nullable;

/** The event that a {@code receive} step or a catch waits for. A null {@code key} stands for the business key. */
public record EventWait(
        String type,
        @Nullable Value key,
        Since since,
        @Nullable String result) implements Catch.Cause {
    /** The text that its subscriptions are computed from. */
    public String source() {
        return since + "|" + type + "|" + (key == null ? "" : key.text());
    }

    /** How early an event may have come to count. */
    public enum Since {
        INSTANCE,
        STEP,
        ANY
    }
}
