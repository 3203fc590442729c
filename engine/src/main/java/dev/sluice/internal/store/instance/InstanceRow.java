package dev.sluice.internal.store.instance;

import dev.sluice.internal.store.row.Position;
import dev.sluice.internal.store.row.StoredRow;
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
        implements StoredRow {
    /** No variable has an empty name. */
    private static final Map<String, String> NOT_READ = Map.of("", UNREAD);

    /** This instance after a commit that gave it {@code newHead}. */
    public InstanceRow after(InstanceHead newHead, VariableDelta delta) {
        return new InstanceRow(id, flow, businessKey, startedAt, endedAt, newHead, body, delta.applyTo(variables));
    }

    public InstanceRow with(Map<String, String> newVariables) {
        return new InstanceRow(id, flow, businessKey, startedAt, endedAt, head, body, newVariables);
    }

    public InstanceRow endedAt(long time) {
        return new InstanceRow(id, flow, businessKey, startedAt, time, head, body, variables);
    }

    public Position position() {
        return new Position(startedAt, id);
    }

    public InstanceRow skimmed() {
        return new InstanceRow(id, flow, businessKey, startedAt, endedAt, head, body, NOT_READ);
    }

    @Override
    public long bytes() {
        return OVERHEAD_BYTES + StoredRow.bytesOf(variables);
    }

    @Override
    public boolean isWhole() {
        return !variables.equals(NOT_READ);
    }
}
