package dev.sluice.internal.state;

import dev.sluice.internal.store.instance.InstanceStatus;

/** The names of a flow's counters, which every unit of work keeps exact. */
public final class Counters {
    public static final String DROPPED_EVENTS = "dropped";
    public static final String BATCH_DONE = "batch.done/";
    public static final String ENDED = "ended/";
    public static final String STEP_ACTIVE = "step.active/";
    public static final String STEP_FINISHED = "step.finished/";
    public static final String STEP_INCIDENTS = "step.incidents/";
    public static final String VERSION_ACTIVE = "version.active/";

    private Counters() {}

    public static String ended(InstanceStatus status) {
        return ENDED + status;
    }

    public static String rolledOut(int rollout) {
        return "rollout.done/" + rollout;
    }

    public static String blocked(int rollout) {
        return "rollout.blocked/" + rollout;
    }
}
