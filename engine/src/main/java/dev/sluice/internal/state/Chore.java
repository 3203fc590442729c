package dev.sluice.internal.state;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.step.call.CallProgress;
import dev.sluice.internal.store.row.Position;
import dev.sluice.internal.store.task.TaskContent;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskState;
import dev.sluice.internal.store.task.TaskStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Work that takes more than one unit, or more than one instance: the body of a {@code CHORE} task. Safe to repeat. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "chore")
@JsonSubTypes({
    @JsonSubTypes.Type(name = "deliver", value = Chore.Deliver.class),
    @JsonSubTypes.Type(name = "cancel", value = Chore.FinishCancelling.class),
    @JsonSubTypes.Type(name = "call", value = Chore.AdvanceCall.class),
    @JsonSubTypes.Type(name = "cancel-children", value = Chore.CancelChildren.class),
    @JsonSubTypes.Type(name = "rollout", value = Chore.RollOut.class),
    @JsonSubTypes.Type(name = "cron", value = Chore.CronTick.class)
})
public sealed interface Chore {
    /** The events that one commit emitted, in order. */
    record Deliver(List<SentEvent> events) implements Chore {}

    record FinishCancelling(String instanceId) implements Chore {}

    /** {@code news} is the document of an ended child, if that is the cause. */
    record AdvanceCall(
            String instanceId, String callId, @Nullable String news) implements Chore {}

    /** Cancels the children from index {@code from} on. */
    record CancelChildren(String callId, CallProgress call, int from) implements Chore {}

    record RollOut(int rollout, @Nullable Position after) implements Chore {}

    record CronTick(String trigger, long tick) implements Chore {}

    static Chore of(TaskRow row) {
        return Json.read(row.content().body(), Chore.class);
    }

    default TaskContent content(String flow) {
        boolean heldByStop = this instanceof AdvanceCall || this instanceof CronTick;
        QueueName queue = QueueName.of(flow, heldByStop ? QueueName.Taker.ENGINE : QueueName.Taker.SYSTEM);
        // A chore is only ever written by the holder of its lease or by ending that lease, so its revision can stay.
        return new TaskContent(1, queue.text(), null, null, null, Json.write(this));
    }

    default TaskRow row(String id, String flow, long now, long dueAt) {
        return new TaskRow(
                id, TaskKind.CHORE, flow, null, now, TaskState.of(TaskStatus.PENDING, dueAt), content(flow), null);
    }
}
