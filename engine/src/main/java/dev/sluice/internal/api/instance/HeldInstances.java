package dev.sluice.internal.api.instance;

import dev.sluice.HeldWork;
import dev.sluice.internal.api.request.FlowStates;
import dev.sluice.internal.api.request.Pages;
import dev.sluice.internal.instance.VisitRows;
import dev.sluice.internal.lookup.SmallVisits;
import dev.sluice.internal.runtime.Node;
import dev.sluice.internal.state.FlowState;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceSnapshot;
import dev.sluice.internal.store.instance.InstanceStatus;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.query.InstanceFilter;
import dev.sluice.internal.store.row.Position;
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
import org.jspecify.annotations.Nullable;

/** What stops and pauses keep back, at one moment. */
public final class HeldInstances {
    private static final int MOST_EXAMINED = 20_000;

    private final Node node;
    private final long now;

    public HeldInstances(Node node) {
        this.node = node;
        this.now = node.now();
    }

    /** The steps at which an instance has work that is ready, given all its tasks. */
    static List<String> readySteps(List<TaskRow> tasks, long now) {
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
                FlowStates.all(node.store)
                        .filter(FlowState::stopped)
                        .map(FlowState::key)
                        .toList(),
                now);
    }

    /** Those of the filter's matches that are held at the step. Of a path between steps, only its task's body says where it is. */
    Stream<InstanceRow> at(String step, InstanceFilter filter, @Nullable Position after) {
        return scan(filter, after)
                .filter(found -> readySteps(found.tasks(), now).contains(step))
                .map(InstanceSnapshot::row);
    }

    public HeldWork summary(String flow) {
        InstanceFilter filter = new InstanceFilter();
        filter.flow = flow;
        filter.held = condition(true);
        Map<String, Long> steps = new TreeMap<>();
        LongAdder examined = new LongAdder();
        LongAdder overdue = new LongAdder();
        scan(filter, null).limit(MOST_EXAMINED).forEach(found -> {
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
    private Stream<InstanceSnapshot> scan(InstanceFilter filter, @Nullable Position after) {
        record Match(InstanceRow row, @Nullable List<TaskRow> tasks) {}
        return Pages.scan(
                        after,
                        (from, most) -> {
                            List<InstanceRow> rows =
                                    node.store.skimInstances(InstanceTable.LIVE, filter, from, most, Skim.MANY);
                            Map<String, List<TaskRow>> tasks = SmallVisits.of(node.store, rows);
                            return rows.stream()
                                    .map(row -> new Match(row, tasks.get(row.id())))
                                    .toList();
                        },
                        (Match match) -> match.row().position())
                .map(match -> new InstanceSnapshot(
                        match.row(),
                        Objects.requireNonNullElseGet(
                                match.tasks(),
                                () -> node.store.findVisits(match.row().id()))));
    }
}
