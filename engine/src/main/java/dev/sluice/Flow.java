package dev.sluice;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A flow, with its current version and its latest rollout. */
public record Flow(
        String key,
        @Nullable String name,
        int version,
        State state,
        @Nullable Instant stoppedAt,
        @Nullable String stoppedBy,
        @Nullable Rollout rollout) {
    /** Whether its work goes on. */
    public enum State {
        RUNNING,
        STOPPED
    }
}
