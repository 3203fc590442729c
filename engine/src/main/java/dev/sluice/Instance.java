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
        List<Wait> waits) {
    /** The last three are final. */
    public enum State {
        ACTIVE,
        PAUSED,
        COMPLETED,
        CANCELLED,
        FAILED
    }
}
