package dev.sluice.internal.runtime.search;

import dev.sluice.HeldWork;
import dev.sluice.internal.instance.VisitRows;
import dev.sluice.internal.lookup.Scans;
import dev.sluice.internal.lookup.SmallVisits;
import dev.sluice.internal.runtime.support.NodeBase;
import dev.sluice.internal.state.FlowState;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceSnapshot;
import dev.sluice.internal.store.instance.InstanceStatus;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.query.InstanceFilter;
import dev.sluice.internal.store.row.Skim;
import dev.sluice.internal.store.task.TaskRow;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What stops and pauses keep back, at one moment. */
public final class HeldInstances {
    private static final int MOST_EXAMINED = 20_000;

    private final NodeBase node;
    private final long now;

    public HeldInstances(NodeBase node) {
        this.node = node;
        this.now = node.now();
    }

    /** The steps at which an instance has work that is ready, given all its tasks. */
    public static List<String> readySteps(List<TaskRow> tasks, long now) {
        Set<String> visits = tasks.stream()
                .filter(task -> task.state().isReady(now))
                .map(VisitRows::visitIdOf)
                .collect(Collectors.toSet());
        return tasks.stream()
                .filter(task -> visits.contains(task.id()))
                .map(task -> Visit.of(task).step)
                .distinct()
                .sorted()
                .toList();
    }

    InstanceFilter.Held condition(boolean wanted) {
        return new InstanceFilter.Held(
                wanted,
                Scans.flows(node.store)
                        .filter(FlowState::stopped)
                        .map(FlowState::key)
                        .toList(),
                now);
    }

    /** Those of the instances that are held at the step. Of a path between steps, only its task's body says where it is. */
    List<InstanceRow> at(String step, List<InstanceRow> held) {
        return withTasks(held)
                .filter(found -> readySteps(found.tasks(), now).contains(step))
                .map(InstanceSnapshot::row)
                .toList();
    }

    public HeldWork summary(String flow) {
        InstanceFilter filter = new InstanceFilter();
        filter.flow = flow;
        filter.held = condition(true);
        Map<String, Long> steps = new TreeMap<>();
        LongAdder examined = new LongAdder();
        LongAdder overdue = new LongAdder();
        scan(filter).limit(MOST_EXAMINED).forEach(found -> {
            examined.increment();
            overdue.add(found.row().head().status() == InstanceStatus.PAUSED ? 0 : overdueTimers(found.tasks()));
            readySteps(found.tasks(), now).forEach(step -> steps.merge(step, 1L, Long::sum));
        });
        long all =
                examined.sum() < MOST_EXAMINED ? examined.sum() : node.store.countInstances(InstanceTable.LIVE, filter);
        return new HeldWork(all, examined.sum(), overdue.sum(), steps);
    }

    private long overdueTimers(List<TaskRow> tasks) {
        return tasks.stream()
                .filter(task -> task.content().step() != null)
                .flatMap(task -> Visit.of(task).timers.stream())
                .filter(timer -> !timer.spent() && timer.dueAt() <= now)
                .count();
    }

    /** The instances may lack their variables. */
    private Stream<InstanceSnapshot> scan(InstanceFilter filter) {
        return Scans.batches(
                        null,
                        (from, most) -> node.store.skimInstances(InstanceTable.LIVE, filter, from, most, Skim.MANY),
                        InstanceRow::position)
                .flatMap(this::withTasks);
    }

    private Stream<InstanceSnapshot> withTasks(List<InstanceRow> rows) {
        Map<String, List<TaskRow>> small = SmallVisits.of(node.store, rows);
        return rows.stream()
                .map(row -> new InstanceSnapshot(
                        row,
                        Objects.requireNonNullElseGet(small.get(row.id()), () -> node.store.findVisits(row.id()))));
    }
}
