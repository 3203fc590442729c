package dev.sluice.internal.api;

import dev.sluice.Instance;
import dev.sluice.InstanceQuery;
import dev.sluice.Page;
import dev.sluice.internal.store.InstanceFilter;
import dev.sluice.internal.store.InstanceRow;
import dev.sluice.internal.store.InstanceStatus;
import dev.sluice.internal.store.InstanceTable;
import dev.sluice.internal.store.Position;
import dev.sluice.internal.store.TimeRange;
import java.time.Instant;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@link InstanceQuery} over the live and the finished instances together. */
final class InstanceSearch implements InstanceQuery {
    private final Caller caller;
    private final InstanceFilter filter = new InstanceFilter();

    InstanceSearch(Caller caller) {
        this.caller = caller;
    }

    @Override
    public InstanceQuery flow(String key) {
        filter.flow = caller.bounds().name("flow's key", key);
        return this;
    }

    @Override
    public InstanceQuery version(int version) {
        filter.version = version;
        return this;
    }

    @Override
    public InstanceQuery state(Instance.State state) {
        filter.status = InstanceStatus.valueOf(state.name());
        return this;
    }

    @Override
    public InstanceQuery businessKey(String businessKey) {
        filter.businessKey = caller.bounds().name("business key", businessKey);
        return this;
    }

    @Override
    public InstanceQuery atStep(String step) {
        filter.step = caller.bounds().name("step's id", step);
        return this;
    }

    @Override
    public InstanceQuery variable(String name, @Nullable Object value) {
        filter.variables.add(Conditions.variable(caller.bounds(), name, value));
        return this;
    }

    @Override
    public InstanceQuery started(@Nullable Instant from, @Nullable Instant before) {
        filter.started = Conditions.range(from, before);
        return this;
    }

    @Override
    public InstanceQuery ended(@Nullable Instant from, @Nullable Instant before) {
        filter.ended = Conditions.range(from, before);
        return this;
    }

    @Override
    public List<Instance> list() {
        return Pages.all(this::page);
    }

    @Override
    public Page<Instance> page(int limit, @Nullable String cursor) {
        return Pages.read(
                limit, cursor, this::rowsAfter, InstanceRow::position, new InstanceViews(caller.node())::show);
    }

    @Override
    public long count() {
        return tables().mapToLong(table -> caller.store().countInstances(table, filter))
                .sum();
    }

    private List<InstanceRow> rowsAfter(@Nullable Position after, int most) {
        // One that finishes between the two reads is in both, and the later row replaces the earlier.
        NavigableMap<Position, InstanceRow> merged = new TreeMap<>();
        tables().forEach(table -> caller.store()
                .searchInstances(table, filter, after, most)
                .forEach(row -> merged.put(row.position(), row)));
        return merged.descendingMap().values().stream().limit(most).toList();
    }

    private Stream<InstanceTable> tables() {
        return Stream.of(InstanceTable.LIVE, InstanceTable.FINISHED)
                .filter(table -> filter.status == null || filter.status.table() == table)
                .filter(table ->
                        table == InstanceTable.LIVE ? filter.ended.equals(TimeRange.ANY) : filter.step == null);
    }
}
