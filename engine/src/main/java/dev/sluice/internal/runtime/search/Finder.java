package dev.sluice.internal.runtime.search;

import dev.sluice.internal.flow.Action;
import dev.sluice.internal.flow.Reach;
import dev.sluice.internal.history.StoredHistory;
import dev.sluice.internal.lookup.Scans;
import dev.sluice.internal.lookup.Slice;
import dev.sluice.internal.runtime.commit.Catalog;
import dev.sluice.internal.runtime.support.NodeBase;
import dev.sluice.internal.state.Comparison;
import dev.sluice.internal.state.Criteria;
import dev.sluice.internal.state.FlowState;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.query.InstanceFilter;
import dev.sluice.internal.store.query.TimeRange;
import dev.sluice.internal.store.row.Position;
import dev.sluice.internal.store.row.Skim;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The instances that meet some {@link Criteria}. The store checks what it can, on those that an index gives if there is one,
 * and the rest is checked here. It remembers what it has looked up, so it is for one request or one stretch of a batch.
 */
public final class Finder {
    /** How many it reads at once where some will be left out here. */
    private static final int SIFTED_AT_ONCE = 256;

    private record Part(InstanceTable table, InstanceFilter filter) {}

    private final NodeBase node;
    private final Criteria criteria;
    private final HeldInstances holds;
    private final List<Predicate<Map<String, String>>> tests;
    private final @Nullable String heldAt;
    private final @Nullable IndexLookup index;

    /** Live ones first. No instance matches the filters of two in one table. */
    private final List<Part> parts;

    /** It looks only in those tables. */
    public Finder(NodeBase node, Catalog catalog, Criteria criteria, List<InstanceTable> tables) {
        this.node = node;
        this.criteria = criteria;
        this.holds = new HeldInstances(node);
        this.tests = criteria.comparisons.stream().map(Comparison::asTest).toList();
        this.heldAt = Objects.equals(criteria.held, true) ? criteria.step : null;
        Reach reach = new Reach(criteria.confinedTo);
        this.index = criteria.flow != null && reach.covers(criteria.flow) && hasOnlyVariablesToGoBy()
                ? catalog.refresh(criteria.flow)
                        .flatMap(flow -> IndexLookup.of(node.store, flow, conditions()))
                        .orElse(null)
                : null;
        InstanceFilter all = filter(catalog);
        List<InstanceFilter> filters = (criteria.parent == null
                        ? Stream.of(all)
                        : new ChildFilters(node, catalog).narrow(all, criteria.parent, reach))
                .flatMap(filter -> within(reach, filter))
                .toList();
        this.parts = tables.stream()
                .flatMap(table -> filters.stream().map(filter -> new Part(table, filter)))
                .filter(this::mayHaveAny)
                .toList();
    }

    /** Whether it has conditions on variables, and must read the instances one by one to check them. */
    public boolean scans() {
        return index == null && hasOnlyVariablesToGoBy();
    }

    /** Some matches, newest first: perhaps none, though there are more. They may lack their variables. */
    public Slice<InstanceRow> after(@Nullable Position place, int most) {
        int atOnce = isLeftToTheStore() ? most : Math.max(most, SIFTED_AT_ONCE);
        Slice<InstanceRow> found;
        if (index == null) {
            found = read(null, place, atOnce);
        } else {
            Slice<Position> given = index.after(place, atOnce);
            // The entry of an instance that was erased as it was being indexed may name a later one with its id.
            found = new Slice<>(
                    withIds(given.rows().stream().map(Position::id).toList()).stream()
                            .filter(row -> given.rows().contains(row.position()))
                            .toList(),
                    given.next());
        }
        return new Slice<>(sift(found.rows()), found.next());
    }

    /** The instance as it is now, if it matches. */
    public Optional<InstanceRow> find(String id) {
        return sift(withIds(List.of(id))).stream().findFirst();
    }

    public long count() {
        if (isLeftToTheStore()) {
            return parts.stream()
                    .mapToLong(part -> node.store.countInstances(part.table, part.filter))
                    .sum();
        }
        long count = 0;
        Position place = null;
        do {
            Slice<InstanceRow> some = after(place, 4 * SIFTED_AT_ONCE);
            count += some.rows().size();
            place = some.next();
        } while (place != null);
        return count;
    }

    private List<InstanceRow> withIds(List<String> ids) {
        return ids.isEmpty() ? List.of() : read(ids, null, ids.size()).rows();
    }

    private Slice<InstanceRow> read(@Nullable List<String> ids, @Nullable Position place, int most) {
        // One that finishes between the two reads is in both, and the later row replaces the earlier.
        NavigableMap<Position, InstanceRow> merged = new TreeMap<>(Comparator.reverseOrder());
        for (Part part : parts) {
            InstanceFilter filter = part.filter.copy();
            filter.ids = ids;
            node.store
                    .skimInstances(part.table, filter, place, most, Skim.MANY)
                    .forEach(row -> merged.put(row.position(), row));
            while (merged.size() > most) {
                merged.pollLastEntry();
            }
        }
        return new Slice<>(List.copyOf(merged.values()), merged.size() == most ? merged.lastKey() : null);
    }

    private List<InstanceRow> sift(List<InstanceRow> rows) {
        List<InstanceRow> passed =
                tests.isEmpty() ? rows : rows.stream().filter(this::passes).toList();
        return heldAt == null ? passed : holds.at(heldAt, passed);
    }

    private boolean passes(InstanceRow row) {
        return (row.isWhole()
                        ? Optional.of(row)
                        : node.store
                                .findInstance(row.head().status().table(), row.id())
                                .or(() -> node.store.findInstance(InstanceTable.FINISHED, row.id())))
                .filter(whole -> tests.stream().allMatch(test -> test.test(whole.variables())))
                .isPresent();
    }

    private boolean isLeftToTheStore() {
        return index == null && tests.isEmpty() && heldAt == null;
    }

    private boolean hasOnlyVariablesToGoBy() {
        return criteria.businessKey == null
                && criteria.parent == null
                && !conditions().isEmpty();
    }

    private List<Comparison> conditions() {
        return Stream.concat(
                        criteria.variables.stream()
                                .map(variable -> new Comparison(variable.name(), "=", variable.json())),
                        criteria.comparisons.stream())
                .toList();
    }

    private InstanceFilter filter(Catalog catalog) {
        InstanceFilter filter = new InstanceFilter();
        filter.flow = criteria.flow;
        filter.version = criteria.version;
        filter.status = criteria.status;
        filter.businessKey = criteria.businessKey;
        filter.hasIncident = criteria.hasIncident;
        filter.held = criteria.held == null ? null : holds.condition(criteria.held);
        filter.started = criteria.started;
        filter.ended = criteria.ended;
        filter.variables.addAll(criteria.variables);
        criteria.passed.forEach(step -> filter.historyHas.add(StoredHistory.finishing(step)));
        String step = heldAt == null ? criteria.step : null;
        if (step != null && criteria.flow != null && isEnd(catalog, criteria.flow, step)) {
            filter.historyHas.add(StoredHistory.finishing(step));
        } else {
            filter.step = step;
        }
        return filter;
    }

    /** A confined caller searches flow by flow, so that the instances of others cost it nothing. */
    private Stream<InstanceFilter> within(Reach reach, InstanceFilter filter) {
        if (filter.flow != null || !reach.isConfined()) {
            return filter.flow == null || reach.covers(filter.flow) ? Stream.of(filter) : Stream.empty();
        }
        return Scans.flows(node.store).map(FlowState::key).filter(reach::covers).map(flow -> {
            InstanceFilter ofFlow = filter.copy();
            ofFlow.flow = flow;
            return ofFlow;
        });
    }

    private static boolean isEnd(Catalog catalog, String flow, String step) {
        return catalog.refresh(flow)
                .map(state -> catalog.definition(flow, state.version()).steps().get(step))
                .filter(found -> found.action() instanceof Action.End)
                .isPresent();
    }

    private boolean mayHaveAny(Part part) {
        InstanceFilter filter = part.filter;
        boolean onlyLive = filter.step != null
                || Stream.of(criteria.live, criteria.held, filter.hasIncident).anyMatch(Boolean.TRUE::equals);
        boolean onlyFinished = !filter.ended.equals(TimeRange.ANY) || Objects.equals(criteria.live, false);
        return (filter.status == null || filter.status.table() == part.table)
                && (part.table == InstanceTable.LIVE ? !onlyFinished : !onlyLive);
    }
}
