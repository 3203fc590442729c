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
    default InstanceQuery live(boolean live) {
        throw new UnsupportedOperationException("Searching for live instances");
    }

    /** Started by a {@code call} step of that instance. */
    default InstanceQuery parent(String id) {
        throw new UnsupportedOperationException("Searching by parent");
    }

    default InstanceQuery hasIncident(boolean hasIncident) {
        throw new UnsupportedOperationException("Searching by incident");
    }

    /** See {@link Instance#heldAt}. Where it is true, {@link #atStep} is the step at which the instance is held. */
    default InstanceQuery held(boolean held) {
        throw new UnsupportedOperationException("Searching for held instances");
    }

    /** Numbers are compared by value, and all else by its JSON text. */
    InstanceQuery variable(String name, @Nullable Object value);

    InstanceQuery started(@Nullable Instant from, @Nullable Instant before);

    InstanceQuery ended(@Nullable Instant from, @Nullable Instant before);
}
