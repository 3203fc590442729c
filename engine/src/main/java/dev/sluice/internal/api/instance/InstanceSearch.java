package dev.sluice.internal.api.instance;

import dev.sluice.Instance;
import dev.sluice.InstanceQuery;
import dev.sluice.Page;
import dev.sluice.internal.api.request.Caller;
import dev.sluice.internal.api.request.Conditions;
import dev.sluice.internal.api.request.LargePages;
import dev.sluice.internal.api.request.LargePages.Slice;
import dev.sluice.internal.api.request.Pages;
import dev.sluice.internal.flow.Action;
import dev.sluice.internal.history.StoredHistory;
import dev.sluice.internal.runtime.commit.Catalog;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceSnapshot;
import dev.sluice.internal.store.instance.InstanceStatus;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.query.InstanceFilter;
import dev.sluice.internal.store.query.TimeRange;
import dev.sluice.internal.store.row.Batch;
import dev.sluice.internal.store.row.Position;
import dev.sluice.internal.store.row.Skim;
import java.time.Instant;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@link InstanceQuery} over the live and the finished instances together. */
final class InstanceSearch implements InstanceQuery {
    private static final int MOST_VISITS = 1_000;

    private final Caller caller;
    private final InstanceFilter filter = new InstanceFilter();
    private @Nullable Boolean live;
    private @Nullable Boolean held;
    private @Nullable String parentId;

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
    public InstanceQuery live(boolean wanted) {
        live = wanted;
        return this;
    }

    @Override
    public InstanceQuery parent(String id) {
        parentId = caller.bounds().name("instance id", id);
        return this;
    }

    @Override
    public InstanceQuery hasIncident(boolean wanted) {
        filter.hasIncident = wanted;
        return this;
    }

    @Override
    public InstanceQuery held(boolean wanted) {
        held = wanted;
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
        InstanceViews views = new InstanceViews(caller);
        return LargePages.read(caller, limit, cursor, (after, most) -> snapshotsAfter(after, most, views), views::show);
    }

    @Override
    public long count() {

        HeldInstances holds = new HeldInstances(caller.node());
        String heldAt = heldAt();
        return filters(holds).stream()
                .mapToLong(part -> heldAt != null
                        ? holds.at(heldAt, part, null).count()
                        : tables(part)
                                .mapToLong(table -> caller.store().countInstances(table, part))
                                .sum())
                .sum();
    }

    /** Reads the matches again together with their tasks, and leaves out any that has been deleted since. */
    private Slice<InstanceSnapshot> snapshotsAfter(@Nullable Position after, int most, InstanceViews views) {
        List<InstanceRow> matches = rowsAfter(after, most);
        int count = 0;
        for (long visits = 0; count < matches.size() && visits < MOST_VISITS; count++) {
            visits += matches.get(count).head().visits();
        }
        List<InstanceSnapshot> found = caller.store()
                .findSnapshots(
                        matches.subList(0, count).stream().map(InstanceRow::id).toList());
        if (Batch.mayBeCut(found)) {
            count = matches.stream()
                            .map(InstanceRow::id)
                            .toList()
                            .indexOf(found.getLast().id())
                    + 1;
        }
        return new Slice<>(
                views.withRestarts(found),
                count < matches.size() || count == most ? matches.get(count - 1).position() : null);
    }

    private List<InstanceRow> rowsAfter(@Nullable Position after, int most) {
        HeldInstances holds = new HeldInstances(caller.node());
        String heldAt = heldAt();
        // One that finishes between the two reads is in both, and the later row replaces the earlier.
        NavigableMap<Position, InstanceRow> merged = new TreeMap<>();
        for (InstanceFilter part : filters(holds)) {
            tables(part)
                    .flatMap(table -> heldAt != null
                            ? holds.at(heldAt, part, after).limit(most)
                            : caller.store().skimInstances(table, part, after, most, Skim.MANY).stream())
                    .forEach(row -> merged.put(row.position(), row.skimmed()));
        }
        return merged.descendingMap().values().stream().limit(most).toList();
    }

    private @Nullable String heldAt() {
        return Objects.equals(held, true) ? filter.step : null;
    }

    /** The conditions in the store's terms. No instance matches more than one of the filters. */
    private List<InstanceFilter> filters(HeldInstances holds) {
        InstanceFilter all = filter.copy();
        all.held = held == null ? null : holds.condition(held);
        if (heldAt() != null) {
            all.step = null;
        } else if (all.flow != null && all.step != null && isEnd(all.flow, all.step)) {
            all.historyHas = StoredHistory.finishing(all.step);
            all.step = null;
        }
        return (parentId == null
                        ? Stream.of(all)
                        : new ChildFilters(caller.node())
                                .narrow(all, parentId, caller.rights().reach()))
                .flatMap(this::inReach)
                .filter(part -> tables(part).findAny().isPresent())
                .toList();
    }

    /** A confined caller searches flow by flow, so that the instances of others cost it nothing. */
    private Stream<InstanceFilter> inReach(InstanceFilter part) {
        if (part.flow != null || !caller.rights().reach().isConfined()) {
            return part.flow == null || caller.reaches(part.flow) ? Stream.of(part) : Stream.empty();
        }
        return caller.flowsWhere(caller::reaches).stream().map(flow -> {
            InstanceFilter ofFlow = part.copy();
            ofFlow.flow = flow;
            return ofFlow;
        });
    }

    private boolean isEnd(String flow, String step) {
        Catalog catalog = caller.node().catalog;
        return catalog.refresh(flow)
                .map(state -> catalog.definition(flow, state.version()).steps().get(step))
                .filter(found -> found.action() instanceof Action.End)
                .isPresent();
    }

    private Stream<InstanceTable> tables(InstanceFilter part) {
        boolean onlyLive =
                part.step != null || Stream.of(live, held, part.hasIncident).anyMatch(Boolean.TRUE::equals);
        boolean onlyFinished = !part.ended.equals(TimeRange.ANY) || Objects.equals(live, false);
        return Stream.of(InstanceTable.LIVE, InstanceTable.FINISHED)
                .filter(table -> part.status == null || part.status.table() == table)
                .filter(table -> table == InstanceTable.LIVE ? !onlyFinished : !onlyLive);
    }
}
