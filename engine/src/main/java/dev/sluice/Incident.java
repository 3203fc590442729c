package dev.sluice;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A step that cannot go on by itself. {@code error} is the code of a business error that nothing caught. */
public record Incident(
        String id,
        String instanceId,
        String flow,
        String step,
        String message,
        @Nullable String error,
        State state,
        Instant openedAt,
        @Nullable Instant resolvedAt) {
    /** It is resolved by a retry, or when its step ends some other way. */
    public enum State {
        OPEN,
        RESOLVED
    }
}
