package dev.sluice.internal.runtime.dispatch;

import dev.sluice.internal.runtime.commit.Admission;
import dev.sluice.internal.runtime.commit.Catalog;
import dev.sluice.internal.runtime.support.NodeBase;
import dev.sluice.internal.runtime.support.Slots;
import dev.sluice.internal.state.QueueName;
import dev.sluice.internal.state.SinkList;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskState;
import dev.sluice.internal.store.task.TaskStatus;
import dev.sluice.internal.store.task.TaskTable;
import dev.sluice.internal.store.unit.InstanceChange;
import dev.sluice.internal.store.unit.RowWrites;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides which of the tasks that a unit creates this node runs itself. Those are stored already leased and begin as soon
 * as the unit is durable, so a chain of steps needs no polling and no read.
 */
public final class Scheduler implements Admission {
    /** Timers, joins and chores are short, and have slots of their own so that slow handlers cannot delay them. */
    private static final int ENGINE_SLOTS = 256;

    final Slots handlerSlots;
    final Slots engineSlots;

    private final NodeBase node;
    private final Catalog catalog;
    private final Workers workers;
    private final TaskRunner runner;

    public Scheduler(NodeBase node, Catalog catalog, Workers workers, TaskRunner runner) {
        this.node = node;
        this.catalog = catalog;
        this.workers = workers;
        this.runner = runner;
        this.handlerSlots = new Slots(node.settings.concurrency, node.settings.isConcurrencyStrict, node.dueWork::now);
        this.engineSlots = new Slots(ENGINE_SLOTS, false, node.dueWork::now);
    }

    /** The slots that the queue's tasks run in, or null if this node does not take them. */
    @Nullable
    Slots slotsFor(QueueName queue) {
        if (!node.isAccepting()) {
            return null;
        }
        return switch (queue.taker()) {
            case ENGINE, SYSTEM -> engineSlots;
            case HANDLER -> catalog.hasHandler(queue.channel()) ? handlerSlots : null;
            case HTTP -> handlerSlots;
            case WORKER, NOBODY -> null;
        };
    }

    public boolean isIdleBut(int hangingHandlers) {
        return handlerSlots.isIdleBut(hangingHandlers) && engineSlots.isIdleBut(0);
    }

    /** Has the dispatcher and every waiting fetch look again. */
    public void lookForWork() {
        node.dueWork.now();
        workers.wake();
    }

    /** The same on every node. */
    public void lookForWorkEverywhere() {
        lookForWork();
        node.store.hintDueWork();
    }

    TaskState newLease(long now) {
        return TaskState.locked(now + node.settings.lease.toMillis(), node.ids.next(), node.ids.node());
    }

    /** Those of one moment end together, so the tasks that succeed each other in a row leave its indexes as they are. */
    private TaskState leaseAhead() {
        long now = node.now();
        return newLease(now - now % Math.clamp(node.settings.lease.toMillis() / 30, 1, 1_000));
    }

    @Override
    public Reservation reserve(UnitOfWork unit, Slots.@Nullable Turn current) {
        return new Slotted(unit, current);
    }

    private final class Slotted implements Reservation {
        private record Own(TaskRow task, Slots.Turn turn) {}

        private final UnitOfWork unit;
        private final Slots.@Nullable Turn current;
        private final List<Own> own = new ArrayList<>(1);

        private Slotted(UnitOfWork decided, Slots.@Nullable Turn current) {
            this.current = current;
            List<TaskRow> tasks = new ArrayList<>(decided.rows().createdTasks());
            tasks.replaceAll(task -> leaseIfFree(task, decided));
            this.unit = own.isEmpty() ? decided : decided.withCreatedTasks(tasks);
            if (current != null && decided.instance() instanceof InstanceChange.Finish) {
                current.vacate();
            }
        }

        @Override
        public UnitOfWork unit() {
            return unit;
        }

        @Override
        public void cancel() {
            own.forEach(reserved -> reserved.turn().cancel(current));
        }

        @Override
        public void committed(@Nullable InstanceRow instance) {
            own.forEach(reserved -> runner.start(
                    reserved.task(), reserved.task().instanceId() == null ? null : instance, reserved.turn()));
            RowWrites rows = unit.rows();
            rows.createdTasks().forEach(task -> announce(task.id(), task.state()));
            rows.updatedTasks().forEach(update -> announce(update.id(), update.state()));
            if (!rows.pulls().isEmpty()) {
                node.dueWork.now();
            }
            for (Document document : rows.putDocuments()) {
                if (document.key().shelf() == Shelf.FLOW_STATES
                        && !document.key().equals(SinkList.KEY)) {
                    catalog.remember(document);
                    lookForWorkEverywhere();
                } else if (document.key().shelf() == Shelf.THROTTLES) {
                    lookForWorkEverywhere();
                }
            }
            for (DocumentKey deleted : rows.deletedDocuments()) {
                if (deleted.shelf() == Shelf.THROTTLE_PERMITS) {
                    lookForWorkEverywhere();
                }
            }
        }

        private TaskRow leaseIfFree(TaskRow task, UnitOfWork decided) {
            if (task.state().status() != TaskStatus.PENDING || task.state().dueAt() > decided.time()) {
                return task;
            }
            QueueName queue = QueueName.parse(task.content().queue());
            boolean mayRun = queue.taker() == QueueName.Taker.SYSTEM || catalog.mayLeaseIn(decided, task);
            Slots slots = mayRun && queue.throttle() == null ? slotsFor(queue) : null;
            Slots.Turn turn = slots == null ? null : slots.takeAhead(task.flow(), queue.priority(), current);
            if (turn == null) {
                return task;
            }
            TaskRow leased = task.with(leaseAhead());
            own.add(new Own(leased, turn));
            return leased;
        }

        private void announce(String taskId, @Nullable TaskState state) {
            if (state == null || state.status() != TaskStatus.PENDING) {
                return;
            }
            if (TaskTable.of(taskId) == TaskTable.EXECUTABLE) {
                node.dueWork.at(state.dueAt());
            } else {
                workers.wake();
            }
            if (state.dueAt() <= unit.time()) {
                node.store.hintDueWork();
            }
        }
    }
}
