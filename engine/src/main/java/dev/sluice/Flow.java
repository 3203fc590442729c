package dev.sluice;

import org.jspecify.annotations.Nullable;

/** A flow, with its current version and its latest rollout. */
public record Flow(
        String key,
        @Nullable String name,
        int version,
        State state,
        @Nullable Rollout rollout) {
    /** Whether its work goes on. */
    public enum State {
        RUNNING,
        STOPPED
    }
}
