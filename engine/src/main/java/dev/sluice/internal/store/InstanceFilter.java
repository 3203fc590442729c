package dev.sluice.internal.store;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Conditions on instances, all of which must hold. One that is null or empty asks nothing. */
public final class InstanceFilter {
    public @Nullable String flow;
    public @Nullable Integer version;
    public @Nullable InstanceStatus status;
    public @Nullable String businessKey;
    /** It has a task, in either table, with this step. */
    public @Nullable String step;
    /** Its {@code rollout} is less. */
    public @Nullable Integer rolloutBelow;

    public TimeRange started = TimeRange.ANY;
    public TimeRange ended = TimeRange.ANY;
    public final List<VariableFilter> variables = new ArrayList<>();
}
