package dev.sluice.internal.api.instance;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.Instance;
import dev.sluice.InstanceQuery;
import dev.sluice.Page;
import dev.sluice.internal.api.request.Caller;
import dev.sluice.internal.api.request.Conditions;
import dev.sluice.internal.api.request.LargePages;
import dev.sluice.internal.api.request.Pages;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.lookup.Slice;
import dev.sluice.internal.rehearsal.StoredRehearsal;
import dev.sluice.internal.runtime.search.Finder;
import dev.sluice.internal.state.Comparison;
import dev.sluice.internal.state.Criteria;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceSnapshot;
import dev.sluice.internal.store.instance.InstanceStatus;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.row.Batch;
import dev.sluice.internal.store.row.Position;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@link InstanceQuery} over the live and the finished instances together. */
final class InstanceSearch implements InstanceQuery {
    private static final int MOST_VISITS = 1_000;
    private static final int MOST_CONDITIONS = 100;

    private final Caller caller;
    final Criteria criteria = new Criteria();

    InstanceSearch(Caller caller) {
        this.caller = caller;
        criteria.confinedTo = caller.rights().reach().patterns();
    }

    @Override
    public InstanceQuery flow(String key) {
        criteria.flow = caller.bounds().name("flow's key", key);
        return this;
    }

    @Override
    public InstanceQuery version(int version) {
        criteria.version = version;
        return this;
    }

    @Override
    public InstanceQuery state(Instance.State state) {
        criteria.status = InstanceStatus.valueOf(state.name());
        return this;
    }

    @Override
    public InstanceQuery businessKey(String businessKey) {
        criteria.businessKey = caller.bounds().name("business key", businessKey);
        return this;
    }

    @Override
    public InstanceQuery atStep(String step) {
        criteria.step = caller.bounds().name("step's id", step);
        return this;
    }

    @Override
    public InstanceQuery live(boolean wanted) {
        criteria.live = wanted;
        return this;
    }

    @Override
    public InstanceQuery parent(String id) {
        criteria.parent = caller.bounds().name("instance id", id);
        return this;
    }

    @Override
    public InstanceQuery hasIncident(boolean wanted) {
        criteria.hasIncident = wanted;
        return this;
    }

    @Override
    public InstanceQuery held(boolean wanted) {
        criteria.held = wanted;
        return this;
    }

    @Override
    public InstanceQuery variable(String name, @Nullable Object value) {
        criteria.variables.add(Conditions.variable(caller.bounds(), name, value));
        return this;
    }

    @Override
    public InstanceQuery passed(String step) {
        checkRoom();
        criteria.passed.add(caller.bounds().name("step's id", step));
        return this;
    }

    @Override
    public InstanceQuery where(String variable, String op, @Nullable Object value) {
        checkRoom();
        if (!Comparison.OPS.contains(op)) {
            throw Rejections.badRequest(
                    Rejections.quote(op) + " is none of the operators " + String.join(" ", Comparison.OPS));
        }
        Comparison comparison = new Comparison(variable, op, caller.bounds().variable(variable, value));
        JsonNode wanted = comparison.value();
        if (!op.equals("=") && !op.equals("!=") && !wanted.isNumber() && !wanted.isTextual()) {
            throw Rejections.badRequest("The operator " + op + " needs a number or a text, but is given "
                    + Rejections.quote(comparison.json()));
        }
        if (op.equals("=") && !variable.contains(".") && (wanted.isTextual() || wanted.isBoolean())) {
            return variable(variable, value);
        }
        criteria.comparisons.add(comparison);
        return this;
    }

    @Override
    public InstanceQuery started(@Nullable Instant from, @Nullable Instant before) {
        criteria.started = Conditions.range(from, before);
        return this;
    }

    @Override
    public InstanceQuery ended(@Nullable Instant from, @Nullable Instant before) {
        criteria.ended = Conditions.range(from, before);
        return this;
    }

    @Override
    public List<Instance> list() {
        return Pages.all(this::page);
    }

    @Override
    public boolean scans() {
        return finder().scans();
    }

    @Override
    public Page<Instance> page(int limit, @Nullable String cursor) {
        InstanceViews views = new InstanceViews(caller);
        Finder finder = finder();
        return LargePages.read(
                caller,
                limit,
                cursor,
                (after, most) -> snapshotsOf(finder.after(after, most), most, views),
                views::show);
    }

    @Override
    public long count() {
        return finder().count();
    }

    /** Reads the first matches again together with their tasks, and leaves out any that has been deleted since. */
    private Slice<InstanceSnapshot> snapshotsOf(Slice<InstanceRow> slice, int most, InstanceViews views) {
        List<InstanceRow> matches = slice.rows();
        int count = 0;
        for (long visits = 0; count < Math.min(most, matches.size()) && visits < MOST_VISITS; count++) {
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
                count < matches.size() ? matches.get(count - 1).position() : slice.next());
    }

    private void checkRoom() {
        if (criteria.passed.size() + criteria.comparisons.size() + criteria.variables.size() >= MOST_CONDITIONS) {
            throw Rejections.badRequest(
                    "A search may have at most " + MOST_CONDITIONS + " conditions on variables and steps");
        }
    }

    private Finder finder() {
        return new Finder(caller.node(), caller.node().catalog, criteria, List.of(InstanceTable.values()));
    }

    List<String> latestIds(String key, int limit) {
        if (criteria.flow != null && !criteria.flow.equals(key)) {
            throw Rejections.badRequest(
                    "The search is for flow " + Rejections.quote(criteria.flow) + ", not for " + key);
        }
        flow(key);
        Finder finder = finder();
        List<String> ids = new ArrayList<>();
        Position after = null;
        do {
            Slice<InstanceRow> found = finder.after(after, Math.min(StoredRehearsal.PAGE, limit - ids.size()));
            found.rows().forEach(row -> ids.add(row.id()));
            after = found.next();
        } while (after != null && ids.size() < limit);
        return ids;
    }
}
