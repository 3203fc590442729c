package dev.sluice;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Conditions on instances, all of which must hold. A range includes its {@code from}, and not its {@code before}. */
public interface InstanceQuery extends Query<Instance> {
    InstanceQuery flow(String key);

    InstanceQuery version(int version);

    InstanceQuery state(Instance.State state);

    InstanceQuery businessKey(String businessKey);

    InstanceQuery atStep(String step);

    /** Numbers are compared by value, and all else by its JSON text. */
    InstanceQuery variable(String name, @Nullable Object value);

    InstanceQuery started(@Nullable Instant from, @Nullable Instant before);

    InstanceQuery ended(@Nullable Instant from, @Nullable Instant before);
}
