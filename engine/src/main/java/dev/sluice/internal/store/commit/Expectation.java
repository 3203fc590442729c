package dev.sluice.internal.store.commit;

import dev.sluice.internal.store.instance.InstanceHead;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.unit.Guard;
import dev.sluice.internal.store.unit.InstanceChange;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The guarded rows of one unit as they are if nothing has come between. From these its writes can be planned without
 * reading.
 *
 * @param head null if the unit creates the instance
 * @param tasks none has a due time
 */
public record Expectation(
        List<Guard.Generation> flows,
        String instanceId,
        @Nullable InstanceHead head,
        List<Guard.Task> tasks) {
    /** Empty unless the unit is a plain step of an instance, whose writes may be made in any order. */
    static Optional<Expectation> of(UnitOfWork unit) {
        InstanceChange change = unit.instance();
        if (change == null
                || (unit.seen() == null && !(change instanceof InstanceChange.Create))
                || !unit.fences().isEmpty()
                || !unit.rows().pulls().isEmpty()
                || !unit.rows().deletedPrefixes().isEmpty()
                || unit.raisesGeneration()) {
            return Optional.empty();
        }
        Expectation expected = new Expectation(new ArrayList<>(), change.id(), unit.seen(), new ArrayList<>());
        for (Guard guard : unit.guards()) {
            switch (guard) {
                case Guard.Generation flow -> expected.flows.add(flow);
                case Guard.Task task when task.dueAt() == null -> expected.tasks.add(task);
                case Guard.Epoch partOfHead -> {}
                case Guard.Revision partOfHead -> {}
                default -> {
                    return Optional.empty();
                }
            }
        }
        return Optional.of(expected);
    }

    GuardedRows rows() {
        GuardedRows rows = new GuardedRows(
                head == null ? Map.of() : Map.of(instanceId, head), new HashMap<>(), new HashMap<>(), Map.of());
        flows.forEach(flow -> rows.documents().put(Shelf.FLOW_STATES.key(flow.flow()), flow.generation()));
        tasks.forEach(task -> rows.tasks().put(task.id(), new GuardedRows.TaskMark(task.revision(), task.token(), 0)));
        return rows;
    }
}
