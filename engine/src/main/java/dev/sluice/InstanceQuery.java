package dev.sluice;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Conditions on instances, all of which must hold. A range includes its {@code from}, and not its {@code before}. */
public interface InstanceQuery extends Query<Instance> {
    InstanceQuery flow(String key);

    InstanceQuery version(int version);

    InstanceQuery state(Instance.State state);

    InstanceQuery businessKey(String businessKey);

    /** Waiting there or, for an {@code end} step of the given flow, having come to it. */
    InstanceQuery atStep(String step);

    /** Active or paused, as {@link FlowMetrics#active} counts them; or else finished. */
    InstanceQuery live(boolean live);

    /** Started by a {@code call} step of that instance. */
    InstanceQuery parent(String id);

    InstanceQuery hasIncident(boolean hasIncident);

    /** See {@link Instance#heldAt}. Where it is true, {@link #atStep} is the step at which the instance is held. */
    InstanceQuery held(boolean held);

    /** Numbers are compared by value, and all else by its JSON text. */
    InstanceQuery variable(String name, @Nullable Object value);

    InstanceQuery started(@Nullable Instant from, @Nullable Instant before);

    InstanceQuery ended(@Nullable Instant from, @Nullable Instant before);
}
