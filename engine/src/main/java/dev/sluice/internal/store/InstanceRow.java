package dev.sluice.internal.store;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An instance, live or finished.
 *
 * @param body never changes
 * @param variables each value as JSON text; the order of names is not kept
 */
public record InstanceRow(
        String id,
        String flow,
        @Nullable String businessKey,
        long startedAt,
        @Nullable Long endedAt,
        InstanceHead head,
        String body,
        Map<String, String> variables)
        implements InstanceSnapshot.Part {
    /** This instance after a commit that gave it {@code newHead}. */
    public InstanceRow after(InstanceHead newHead, VariableDelta delta) {
        return new InstanceRow(id, flow, businessKey, startedAt, endedAt, newHead, body, delta.applyTo(variables));
    }

    public InstanceRow endedAt(long time) {
        return new InstanceRow(id, flow, businessKey, startedAt, time, head, body, variables);
    }

    public Position position() {
        return new Position(startedAt, id);
    }
}
