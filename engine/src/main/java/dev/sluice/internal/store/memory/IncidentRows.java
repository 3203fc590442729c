package dev.sluice.internal.store.memory;

import dev.sluice.internal.store.query.IncidentFilter;
import dev.sluice.internal.store.row.IncidentRow;
import dev.sluice.internal.store.row.Position;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The table of incidents. */
final class IncidentRows extends Table<IncidentRow> {
    private final Index<IncidentRow> byOpening = index(row -> ALL, IncidentRow::openedAt);
    private final Index<IncidentRow> byInstance = index(IncidentRow::instanceId, IncidentRow::openedAt);

    IncidentRows() {
        super(IncidentRow::id);
    }

    Stream<IncidentRow> search(IncidentFilter filter, @Nullable Position after) {
        Stream<IncidentRow> candidates = filter.instanceId == null
                ? byOpening.descending(ALL, after)
                : byInstance.descending(filter.instanceId, after);
        return candidates.filter(row -> Filters.matches(filter, row));
    }

    boolean anyOpen(String instanceId) {
        return byInstance.ascending(instanceId).anyMatch(row -> row.resolvedAt() == null);
    }

    void removeOfInstance(String instanceId) {
        byInstance.ascending(instanceId).map(IncidentRow::id).toList().forEach(this::remove);
    }
}
