package dev.sluice.internal.api;

import dev.sluice.Instance;
import dev.sluice.Instances;
import dev.sluice.Sluice;
import dev.sluice.internal.decision.Rights;
import dev.sluice.internal.runtime.Node;
import dev.sluice.internal.runtime.support.Room;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** What Sluice's own server, starter and test kit need of an engine beyond its public interface. */
public interface Internals {
    static Internals of(Sluice sluice) {
        return (Internals) sluice;
    }

    Node node();

    /** As {@link Instances#await}, but it also answers once the caller has given up. */
    Instance await(String instanceId, Duration atMost, BooleanSupplier isAbandoned);

    /** The same node, for one request whose answers stay covered until {@code hold} is closed. */
    Sluice answeringWithin(Room.Hold hold);

    /** The same node, for a caller with exactly these rights. */
    Sluice actingWith(Rights rights);
}
