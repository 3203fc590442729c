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

    /**
     * Compares a variable, or a part of one such as {@code customer.id}. What is missing counts as null. Numbers are
     * ordered by value and texts by their characters, so ISO dates are in order too.
     *
     * @param op one of {@code = != < <= > >=}
     */
    default InstanceQuery where(String variable, String op, @Nullable Object value) {
        throw new UnsupportedOperationException("Comparing variables");
    }

    /** It has finished that step, as its history at the level {@code FULL} says. */
    default InstanceQuery passed(String step) {
        throw new UnsupportedOperationException("Searching by the steps that were passed");
    }

    /** Whether its conditions on variables have it read every instance, as none is served by its flow's {@code index}. */
    default boolean scans() {
        throw new UnsupportedOperationException("Telling whether a search scans");
    }

    InstanceQuery started(@Nullable Instant from, @Nullable Instant before);

    InstanceQuery ended(@Nullable Instant from, @Nullable Instant before);
}
