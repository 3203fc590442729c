package dev.sluice;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An instance at one moment.
 *
 * @param parentId the instance whose {@code call} step started it
 * @param error the code that it failed with
 * @param variables by name
 * @param waits oldest first
 * @param hasIncident one of its steps has an open incident
 * @param heldAt the steps whose work is ready, and is kept back by a stop or a pause; it may not have entered them yet
 * @param restartOf the instance that it is a restart of
 * @param restartedAs its own latest restart
 */
public record Instance(
        String id,
        String flow,
        int version,
        @Nullable String businessKey,
        State state,
        Instant startedAt,
        @Nullable Instant endedAt,
        @Nullable String parentId,
        @Nullable String error,
        Map<String, @Nullable Object> variables,
        List<Wait> waits,
        boolean hasIncident,
        List<String> heldAt,
        @Nullable String restartOf,
        @Nullable String restartedAs) {

    /** One that has no incident and is not held. */
    public Instance(
            String id,
            String flow,
            int version,
            @Nullable String businessKey,
            State state,
            Instant startedAt,
            @Nullable Instant endedAt,
            @Nullable String parentId,
            @Nullable String error,
            Map<String, @Nullable Object> variables,
            List<Wait> waits) {
        this(
                id,
                flow,
                version,
                businessKey,
                state,
                startedAt,
                endedAt,
                parentId,
                error,
                variables,
                waits,
                false,
                List.of(),
                null,
                null);
    }

    /** The last three are final. */
    public enum State {
        ACTIVE,
        PAUSED,
        COMPLETED,
        CANCELLED,
        FAILED
    }
}
