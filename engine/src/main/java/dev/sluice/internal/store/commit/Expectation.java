package dev.sluice.internal.store.commit;

import dev.sluice.internal.store.instance.InstanceHead;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.unit.Guard;
import dev.sluice.internal.store.unit.InstanceChange;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The guarded rows of a wave as they are if nothing has come between. From these its writes can be planned without
 * reading.
 *
 * @param heads by id, of the instances that exist already
 * @param tasks none has a due time
 */
public record Expectation(Set<Guard.Generation> flows, Map<String, InstanceHead> heads, Set<Guard.Task> tasks) {
    /** Empty unless each unit is a plain step of an instance, whose writes may be made in any order. */
    static Optional<Expectation> of(List<UnitOfWork> wave) {
        Expectation expected =
                new Expectation(new HashSet<>(), HashMap.newHashMap(wave.size()), HashSet.newHashSet(wave.size()));
        for (UnitOfWork unit : wave) {
            // Another visit may well have come first, and a wrong guess costs the whole wave.
            boolean isDoubtful =
                    wave.size() > 1 && unit.seen() != null && unit.seen().visits() > 1;
            if (isDoubtful || !expected.add(unit)) {
                return Optional.empty();
            }
        }
        return Optional.of(expected);
    }

    private boolean add(UnitOfWork unit) {
        InstanceChange change = unit.instance();
        if (change == null
                || (unit.seen() == null && !(change instanceof InstanceChange.Create))
                || !unit.fences().isEmpty()
                || !unit.rows().pulls().isEmpty()
                || !unit.rows().deletedPrefixes().isEmpty()
                || unit.raisesGeneration()) {
            return false;
        }
        if (unit.seen() != null) {
            heads.put(change.id(), unit.seen());
        }
        for (Guard guard : unit.guards()) {
            switch (guard) {
                case Guard.Generation flow -> flows.add(flow);
                case Guard.Task task when task.dueAt() == null -> tasks.add(task);
                case Guard.Epoch partOfHead -> {}
                case Guard.Revision partOfHead -> {}
                default -> {
                    return false;
                }
            }
        }
        return true;
    }

    public Set<String> flowKeys() {
        return flows.stream().map(Guard.Generation::flow).collect(Collectors.toSet());
    }

    GuardedRows rows() {
        GuardedRows rows = new GuardedRows(heads, HashMap.newHashMap(tasks.size()), new HashMap<>(), Map.of());
        flows.forEach(flow -> rows.documents().put(Shelf.FLOW_STATES.key(flow.flow()), flow.generation()));
        tasks.forEach(task -> rows.tasks().put(task.id(), new GuardedRows.TaskMark(task.revision(), task.token(), 0)));
        return rows;
    }
}
