package dev.sluice;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A step that cannot go on by itself.
 *
 * @param error the code of a business error that nothing caught
 * @param cause the id of its {@link IncidentCause}
 */
public record Incident(
        String id,
        String instanceId,
        String flow,
        String step,
        String message,
        @Nullable String error,
        State state,
        Instant openedAt,
        @Nullable Instant resolvedAt,
        String cause) {

    /** One that shares its cause with no other. */
    public Incident(
            String id,
            String instanceId,
            String flow,
            String step,
            String message,
            @Nullable String error,
            State state,
            Instant openedAt,
            @Nullable Instant resolvedAt) {
        this(id, instanceId, flow, step, message, error, state, openedAt, resolvedAt, id);
    }

    /** It is resolved by a retry, or when its step ends some other way. */
    public enum State {
        OPEN,
        RESOLVED
    }
}
