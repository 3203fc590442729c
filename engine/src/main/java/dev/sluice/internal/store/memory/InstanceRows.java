package dev.sluice.internal.store.memory;

import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.query.InstanceFilter;
import dev.sluice.internal.store.row.Position;
import java.util.Comparator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One table of instances. */
final class InstanceRows extends Table<InstanceRow> {
    private final Index<InstanceRow> byStart = index(row -> ALL, InstanceRow::startedAt);
    private final Index<InstanceRow> byFlow = index(InstanceRow::flow, InstanceRow::startedAt);
    private final Index<InstanceRow> byBusinessKey = index(InstanceRow::businessKey, InstanceRow::startedAt);

    InstanceRows() {
        super(InstanceRow::id);
    }

    /** Newest first, by the conditions that its own row can answer. */
    Stream<InstanceRow> search(InstanceFilter filter, @Nullable Position after) {
        Stream<InstanceRow> candidates;
        if (filter.ids != null) {
            candidates = findAll(filter.ids).stream()
                    .filter(row -> after == null || row.position().compareTo(after) < 0)
                    .sorted(Comparator.comparing(InstanceRow::position).reversed());
        } else if (filter.businessKey != null) {
            candidates = byBusinessKey.descending(filter.businessKey, after);
        } else if (filter.flow != null) {
            candidates = byFlow.descending(filter.flow, after);
        } else {
            candidates = byStart.descending(ALL, after);
        }
        return candidates.filter(row -> Filters.matches(filter, row));
    }
}
