package dev.sluice.acceptance.simulation;

import dev.sluice.internal.state.Visit;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceStatus;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.query.QueryRepository;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.task.TaskRow;
import java.util.ArrayList;
import java.util.List;

/** One instance as the store has it. {@code row} is null if there is none. */
record Snapshot(String id, InstanceRow row, List<TaskRow> tasks, List<Stay> stays) {
    /** A task that stands for a visit of a step. */
    record Stay(TaskRow task, Visit visit) {
        String id() {
            return task.id();
        }

        String step() {
            return visit.step;
        }

        boolean is(TaskKind kind) {
            return task.kind() == kind;
        }

        /** Its step has been interrupted, and it stays for the attempt that is out. */
        boolean isLate() {
            return visit.isLate();
        }

        /** An item, an undoing and the flow's catches are no further path at their step. */
        boolean countsAtItsStep() {
            return !isLate()
                    && !step().equals(PublishedVersion.FLOW)
                    && (visit.frame == null || (visit.frame.item == null && visit.frame.undoes == null));
        }
    }

    static Snapshot read(QueryRepository store, String id) {
        return read(store, id, null);
    }

    /** {@code earlier} only spares parsing again the visits that have not changed. */
    static Snapshot read(QueryRepository store, String id, Snapshot earlier) {
        InstanceRow row = store.findInstance(InstanceTable.LIVE, id)
                .or(() -> store.findInstance(InstanceTable.FINISHED, id))
                .orElse(null);
        List<TaskRow> tasks = store.findTasksOfInstances(List.of(id));
        List<Stay> stays = new ArrayList<>();
        for (TaskRow task : tasks) {
            if (task.kind() != TaskKind.ALARM && task.kind() != TaskKind.SUBSCRIPTION) {
                Stay known = earlier == null ? null : earlier.stay(task.id());
                stays.add(new Stay(
                        task,
                        known != null && known.task().content().equals(task.content())
                                ? known.visit()
                                : Visit.of(task)));
            }
        }
        return new Snapshot(id, row, tasks, stays);
    }

    String flow() {
        return row.flow();
    }

    int version() {
        return row.head().version();
    }

    boolean isLive() {
        return row != null && row.endedAt() == null;
    }

    boolean is(InstanceStatus status) {
        return row != null && row.head().status() == status;
    }

    /** Null if there is none. */
    Stay stay(String taskId) {
        for (Stay stay : stays) {
            if (stay.id().equals(taskId)) {
                return stay;
            }
        }
        return null;
    }

    /** The alarms or subscriptions of a visit. */
    List<TaskRow> attached(Stay stay, TaskKind kind) {
        List<TaskRow> attached = new ArrayList<>();
        for (TaskRow task : tasks) {
            if (task.kind() == kind && task.content().body().equals(stay.id())) {
                attached.add(task);
            }
        }
        return attached;
    }

    /** The tasks that wake a visit for its timers. */
    List<TaskRow> alarms(Stay stay) {
        return stay.is(TaskKind.TIMER) ? List.of(stay.task()) : attached(stay, TaskKind.ALARM);
    }
}
