package dev.sluice.internal.instance;

import dev.sluice.internal.json.Json;
import dev.sluice.internal.state.Counters;
import dev.sluice.internal.state.Mailbox;
import dev.sluice.internal.state.QueueName;
import dev.sluice.internal.state.Subscription;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.store.row.Fence;
import dev.sluice.internal.store.task.TaskContent;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskState;
import dev.sluice.internal.store.task.TaskStatus;
import dev.sluice.internal.store.task.TaskTable;
import dev.sluice.internal.store.task.TaskUpdate;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;

/** Writes the difference between a visit as stored and as decided: its own task, its alarm and its subscriptions. */
public final class VisitRows {
    private static final String EVENT = "-event";

    private final InstanceEdit edit;
    private final UnitOfWork.Builder unit;
    private final OpenVisit open;

    VisitRows(InstanceEdit edit, OpenVisit open) {
        this.edit = edit;
        this.unit = edit.unit();
        this.open = open;
    }

    public static boolean standsForVisit(TaskRow row) {
        return row.kind() != TaskKind.ALARM && row.kind() != TaskKind.SUBSCRIPTION;
    }

    /** The id of the task that stands for the visit that this row belongs to. */
    public static String visitIdOf(TaskRow row) {
        return standsForVisit(row) ? row.id() : row.content().body();
    }

    void write() {
        if (open.ended && open.stored == null) {
            return;
        }
        if (open.stored == null && !open.kind.isLeasedForAttempts()) {
            open.visit.priority = edit.priorities().orInherited();
        }
        writeAlarm();
        writeSubscriptions();
        Questions.list(edit, open);
        VisitParts.write(edit, open);
        writeTask();
    }

    private void writeTask() {
        TaskRow stored = open.stored;
        if (stored != null) {
            countActive(stored.content(), -1);
        }
        if (open.ended) {
            unit.deleteTask(open.id);
            return;
        }
        TaskContent content = content(stored == null ? 1 : stored.content().revision() + 1);
        countActive(content, 1);
        if (stored == null) {
            unit.createTask(row(open.id, open.kind, Objects.requireNonNull(open.newState), content));
        } else if (open.newState != null
                || !content.body().equals(stored.content().body())
                || !Objects.equals(content.assignee(), stored.content().assignee())) {
            unit.updateTask(new TaskUpdate(open.id, content, open.newState));
        }
    }

    private void countActive(TaskContent content, int delta) {
        if (content.step() != null) {
            unit.count(Counters.STEP_ACTIVE + content.step(), delta);
        }
    }

    private TaskContent content(long revision) {
        Visit visit = open.visit;
        boolean entered = (open.kind != TaskKind.ENTRY || visit.incident != null) && open.standsAtItsStep();
        String topic = open.kind == TaskKind.WORKER ? visit.channel : null;
        return new TaskContent(
                revision,
                visit.asked == null ? queue().text() : TaskRow.LISTED,
                entered ? visit.step : null,
                topic,
                open.assignee,
                Json.write(visit));
    }

    private QueueName queue() {
        QueueName plain = plainQueue();
        // A late visit makes no new attempt, so it has no throttle to wait for.
        return plain.taker() == QueueName.Taker.NOBODY
                ? plain
                : plain.under(open.visit.isLate() ? null : open.visit.throttle, open.visit.priority);
    }

    private QueueName plainQueue() {
        String flow = edit.flow().key();
        String channel = open.visit.channel;
        if (channel != null) {
            return new QueueName(
                    flow, open.kind == TaskKind.WORKER ? QueueName.Taker.WORKER : QueueName.Taker.HANDLER, channel);
        }
        if (open.kind == TaskKind.HANDLER) {
            return QueueName.of(flow, QueueName.Taker.HTTP);
        }
        return QueueName.of(
                flow, open.kind.table() == TaskTable.EXECUTABLE ? QueueName.Taker.ENGINE : QueueName.Taker.NOBODY);
    }

    private void writeAlarm() {
        Long due = open.ended ? null : open.alarm();
        if (Objects.equals(due, open.storedAlarm) && !open.alarmClaimed) {
            if (due != null && open.kind != TaskKind.TIMER && open.visit.priority != open.storedPriority) {
                unit.updateTask(new TaskUpdate(alarmId(), alarmContent(), null));
            }
            return;
        }
        if (open.kind == TaskKind.TIMER) {
            // A timer step is its own alarm.
            if (due != null) {
                open.become(TaskStatus.PENDING, due);
            }
            return;
        }
        String id = alarmId();
        if (due == null) {
            unit.deleteTask(id);
            return;
        }
        TaskState state = TaskState.of(TaskStatus.PENDING, due);
        TaskContent content = alarmContent();
        if (open.storedAlarm == null) {
            unit.createTask(row(id, TaskKind.ALARM, state, content));
        } else {
            unit.updateTask(new TaskUpdate(id, content, state));
        }
    }

    private String alarmId() {
        return TaskTable.EXECUTABLE.taskId(open.id.substring(1) + "-alarm");
    }

    private TaskContent alarmContent() {
        return pointer(QueueName.of(edit.flow().key(), QueueName.Taker.ENGINE)
                .under(null, open.visit.priority)
                .text());
    }

    private void writeSubscriptions() {
        if (open.storedSubscriptions.isEmpty() && open.visit.subscriptions.isEmpty()) {
            return;
        }
        if (open.ended && open.visit.keys != null) {
            int first = open.visit.keys.first().number();
            open.keysNotRead.stream().forEach(place -> unit.deleteTask(idOf(first + place)));
        }
        Set<Subscription> before = new HashSet<>(open.storedSubscriptions);
        Set<Subscription> after = open.ended ? Set.of() : new HashSet<>(open.visit.subscriptions);
        for (Subscription subscription : open.storedSubscriptions) {
            if (subscription.key() != null && !after.contains(subscription)) {
                unit.deleteTask(idOf(subscription.number()));
            }
        }
        for (Subscription subscription : open.visit.subscriptions) {
            if (subscription.key() != null && after.contains(subscription) && !before.contains(subscription)) {
                Mailbox mailbox = Mailbox.of(edit.flow().key(), subscription.type(), subscription.key());
                TaskState waiting = TaskState.of(TaskStatus.WAITING, open.visit.enteredAt);
                unit.createTask(
                        row(idOf(subscription.number()), TaskKind.SUBSCRIPTION, waiting, pointer(mailbox.queue())));
                Inbox.fence(edit.facts(), unit, mailbox, Fence.Side.WAITER);
            }
        }
    }

    /** Of the subscription that the row stands for. */
    public static int numberOf(TaskRow row) {
        return Integer.parseInt(row.id().substring(row.id().lastIndexOf(EVENT) + EVENT.length()));
    }

    private String idOf(int subscription) {
        return TaskTable.EXTERNAL.taskId(open.id.substring(1) + EVENT + subscription);
    }

    private TaskContent pointer(String queue) {
        return new TaskContent(1, queue, null, null, null, open.id);
    }

    private TaskRow row(String id, TaskKind kind, TaskState state, TaskContent content) {
        return new TaskRow(
                id,
                kind,
                edit.flow().key(),
                edit.id(),
                // People's tasks are listed by how long they have waited, which may be since before their instance.
                kind == TaskKind.PERSON ? open.visit.enteredAt : edit.now(),
                state,
                content,
                kind == TaskKind.JOIN ? open.branches : null);
    }
}
