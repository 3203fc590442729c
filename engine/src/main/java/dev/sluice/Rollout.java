package dev.sluice;

/**
 * The re-timing or migration of instances to {@code version}.
 *
 * @param total the instances concerned; an estimate until the rollout is done
 * @param done those dealt with, the blocked included
 */
public record Rollout(State state, int version, InFlight inFlight, long total, long done, long blocked) {
    /** Whether instances may be left. */
    public enum State {
        RUNNING,
        DONE
    }
}
