package dev.sluice.internal.api;

import dev.sluice.Incident;
import dev.sluice.IncidentCause;
import dev.sluice.IncidentQuery;
import dev.sluice.Page;
import dev.sluice.internal.api.request.Caller;
import dev.sluice.internal.api.request.Conditions;
import dev.sluice.internal.api.request.Pages;
import dev.sluice.internal.lookup.Scans;
import dev.sluice.internal.operation.InstanceDecisions;
import dev.sluice.internal.store.query.IncidentFilter;
import dev.sluice.internal.store.row.IncidentRow;
import dev.sluice.internal.store.row.Position;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@link IncidentQuery} on a store. */
final class IncidentSearch implements IncidentQuery {
    private static final int RETRIED_AT_ONCE = 200;

    private final Caller caller;
    private final IncidentFilter filter = new IncidentFilter();
    private @Nullable String cause;

    IncidentSearch(Caller caller) {
        this.caller = caller;
        filter.flows = caller.rights().reach().isConfined() ? caller.flowsWhere(caller::reaches) : null;
    }

    @Override
    public IncidentQuery flow(String key) {
        filter.flow = caller.bounds().name("flow's key", key);
        return this;
    }

    @Override
    public IncidentQuery instance(String id) {
        filter.instanceId = caller.bounds().name("instance id", id);
        return this;
    }

    @Override
    public IncidentQuery atStep(String step) {
        filter.step = caller.bounds().name("step's id", step);
        return this;
    }

    @Override
    public IncidentQuery state(Incident.State state) {
        filter.open = state == Incident.State.OPEN;
        return this;
    }

    @Override
    public IncidentQuery opened(@Nullable Instant from, @Nullable Instant before) {
        filter.opened = Conditions.range(from, before);
        return this;
    }

    @Override
    public IncidentQuery cause(String id) {
        cause = id;
        return this;
    }

    @Override
    public List<IncidentCause> causes() {
        return IncidentCauses.largest(matches(null));
    }

    @Override
    public List<Incident> list() {
        return Pages.all(this::page);
    }

    @Override
    public Page<Incident> page(int limit, @Nullable String cursor) {
        return Pages.<IncidentRow, Incident>read(
                limit,
                cursor,
                this::rowsAfter,
                IncidentSearch::placeOf,
                rows -> rows.stream().map(IncidentsApi::show).toList());
    }

    @Override
    public long count() {
        return cause == null
                ? caller.store().countIncidents(filter)
                : matches(null).count();
    }

    /** Newest first, so that an incident that a retry opens again lies behind and is not retried twice. */
    @Override
    public long retry() {
        if (filter.open != null && !filter.open) {
            return 0;
        }
        filter.open = true;
        LongAdder retried = new LongAdder();
        List<IncidentRow> batch = List.of();
        do {
            batch = rowsAfter(batch.isEmpty() ? null : placeOf(batch.getLast()), RETRIED_AT_ONCE);
            caller.node()
                    .threads
                    .forEach(
                            batch,
                            row -> retried.add(caller.decide(facts -> InstanceDecisions.retry(facts, row)) ? 1 : 0));
        } while (batch.size() == RETRIED_AT_ONCE);
        return retried.sum();
    }

    private List<IncidentRow> rowsAfter(@Nullable Position after, int most) {
        return cause == null
                ? caller.store().searchIncidents(filter, after, most)
                : matches(after).limit(most).toList();
    }

    private Stream<IncidentRow> matches(@Nullable Position after) {
        return Scans.<IncidentRow>rows(
                        after,
                        (from, most) -> caller.store().searchIncidents(filter, from, most),
                        IncidentSearch::placeOf)
                .filter(row -> cause == null || cause.equals(IncidentCauses.idOf(row)));
    }

    private static Position placeOf(IncidentRow row) {
        return new Position(row.openedAt(), row.id());
    }
}
