package dev.sluice.internal.state;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.store.instance.InstanceTable;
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
public interface Chore {
    /** The events that one commit emitted, in order. */
    @JsonTypeName("deliver")
    record Deliver(
            List<SentEvent> events,
            @Nullable Senders senders,
            @Nullable List<String> confinedTo) implements Chore {
        /** The paths that go on once the events are sent, by the tasks of their entries. */
        public record Senders(String instanceId, List<String> entries) {}
    }

    /** Takes a flow's broadcasts of one type to its waits. {@code upTo} is fixed as a pass over the instances begins. */
    @JsonTypeName("broadcast")
    record Broadcast(String type, long upTo, @Nullable Position after) implements Chore {}

    @JsonTypeName("cancel")
    record FinishCancelling(String instanceId) implements Chore {}

    /** {@code news} is the document of an ended child, if that is the cause. */
    @JsonTypeName("call")
    record AdvanceCall(
            String instanceId, String callId, @Nullable String news) implements Chore {
        @Override
        public boolean waitsOutStop() {
            return true;
        }
    }

    /** Has a visit do what one commit had no room for. */
    @JsonTypeName(Proceed.NAME)
    record Proceed(String instanceId, String visitId) implements Chore {
        public static final String NAME = "proceed";

        @Override
        public boolean waitsOutStop() {
            return true;
        }
    }

    /** The {@link Deferred} requests of one transaction of an application's. */
    @JsonTypeName("requests")
    record CarryOut(String transaction) implements Chore {}

    /** Fills the indexes that the flow has had since that generation, and empties those under the {@code dropped} prefixes. */
    @JsonTypeName("reindex")
    record Reindex(
            long generation,
            List<String> dropped,
            InstanceTable table,
            @Nullable Position after) implements Chore {}

    @JsonTypeName("batch")
    record RunBatch(String id) implements Chore {}

    @JsonTypeName("preview")
    record RunPreview(String id) implements Chore {}

    @JsonTypeName("rehearse")
    record Rehearse(String rehearsal) implements Chore {}

    @JsonTypeName("rollout")
    record RollOut(int rollout, @Nullable Position after) implements Chore {}

    /**
     * The next tick of a trigger with a schedule.
     *
     * @param countedFrom when a schedule that has no first time was published
     * @param rescheduled true from a change of schedule until it has caught up with the present
     */
    @JsonTypeName("cron")
    record Tick(
            String trigger,
            long tick,
            @Nullable Long countedFrom,
            @Nullable Boolean rescheduled) implements Chore {
        @Override
        public boolean waitsOutStop() {
            return true;
        }
    }

    /** Enough of a chore to tell its kind. */
    @JsonIgnoreProperties(ignoreUnknown = true)
    record Named(String chore) {}

    /** The {@link JsonTypeName} of the row's chore. */
    static String nameOf(TaskRow row) {
        return Json.read(row.content().body(), Named.class).chore();
    }

    /** Whether it is left undone while its flow is stopped. */
    default boolean waitsOutStop() {
        return false;
    }

    default TaskContent content(String flow) {

        QueueName queue = QueueName.of(flow, waitsOutStop() ? QueueName.Taker.ENGINE : QueueName.Taker.SYSTEM);
        // A chore is only ever written by the holder of its lease or by ending that lease, so its revision can stay.
        return new TaskContent(1, queue.text(), null, null, null, Json.write(this));
    }

    default TaskRow row(String id, String flow, long now, long dueAt) {
        return new TaskRow(
                id, TaskKind.CHORE, flow, null, now, TaskState.of(TaskStatus.PENDING, dueAt), content(flow), null);
    }
}
