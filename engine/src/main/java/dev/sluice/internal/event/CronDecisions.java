package dev.sluice.internal.event;

import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.decision.StartRequest;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.flow.Trigger;
import dev.sluice.internal.history.InstanceEntry;
import dev.sluice.internal.instance.InstanceEdit;
import dev.sluice.internal.operation.ChoreDecisions;
import dev.sluice.internal.operation.StartDecisions;
import dev.sluice.internal.state.Chore;
import dev.sluice.internal.state.FlowState;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.state.Times;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskTable;
import dev.sluice.internal.store.task.TaskUpdate;
import dev.sluice.internal.store.unit.Guard;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Cron triggers. Each is one chore, which the unit that starts a tick's instance moves on to the next tick. */
public final class CronDecisions {
    /** A tick that fell due this shortly before a node came up is late, not missed. */
    private static final long GRACE_MILLIS = Duration.ofMinutes(1).toMillis();

    private static final int MOST_TICKS_PASSED_AT_ONCE = 1_000;

    private CronDecisions() {}

    /** Gives false if the chore's lease is lost. */
    public static Decision<Boolean> tick(Facts facts, TaskRow task, Chore.CronTick chore, long nodeStartedAt) {
        FlowState flow = facts.flow(task.flow());
        Trigger.OnCron trigger =
                triggersOf(facts.definition(flow.key(), flow.version())).get(chore.trigger());
        if (trigger == null || ChoreDecisions.isLost(facts, task)) {
            return new Decision.Answer<>(false);
        }
        long tick = chore.tick();
        for (int passed = 0; passed < MOST_TICKS_PASSED_AT_ONCE && tick <= facts.now() && !flow.stopped(); passed++) {
            long next = nextTick(trigger, tick);
            boolean overtaken = next <= facts.now();
            boolean runs = switch (trigger.missed()) {
                case ALL -> true;
                case LAST -> !overtaken;
                case SKIP -> !overtaken && tick > flow.resumedAt() && tick >= nodeStartedAt - GRACE_MILLIS;
            };
            if (runs) {
                StartRequest request = new StartRequest(
                        flow.key(), Names.instanceOfTick(flow.key(), trigger.id(), tick), false, null, Map.of(), null);
                InstanceEdit edit = StartDecisions.create(
                        facts, request, new InstanceEntry.Trigger(null, trigger.id(), Times.text(tick)), null);
                ChoreDecisions.requeue(edit.unit(), task, new Chore.CronTick(trigger.id(), next), next);
                return new Decision.Commit<>(StartDecisions.firstUnit(edit), true);
            }
            tick = next;
        }
        UnitOfWork.Builder unit =
                UnitOfWork.builder(flow.key(), facts.now()).guard(new Guard.Generation(flow.key(), flow.generation()));
        return new Decision.Commit<>(
                ChoreDecisions.requeue(unit, task, new Chore.CronTick(trigger.id(), tick), tick)
                        .build(),
                true);
    }

    /** Brings the chores in line with a new version. One whose schedule has not changed is left as it is. */
    public static void reschedule(
            UnitOfWork.Builder unit, long now, @Nullable FlowDefinition before, FlowDefinition after) {
        Map<String, Trigger.OnCron> old = before == null ? new HashMap<>() : triggersOf(before);
        for (Trigger.OnCron trigger : triggersOf(after).values()) {
            Trigger.OnCron previous = old.remove(trigger.id());
            Chore.CronTick first = new Chore.CronTick(trigger.id(), nextTick(trigger, now));
            TaskRow row = first.row(taskId(after.key(), trigger.id()), after.key(), now, first.tick());
            if (previous == null) {
                unit.createTask(row);
            } else if (!previous.schedule().text().equals(trigger.schedule().text())) {
                unit.updateTask(new TaskUpdate(row.id(), row.content(), row.state()));
            }
        }
        old.keySet().forEach(id -> unit.deleteTask(taskId(after.key(), id)));
    }

    private static long nextTick(Trigger.OnCron trigger, long after) {
        return trigger.schedule().nextAfter(Instant.ofEpochMilli(after)).toEpochMilli();
    }

    private static String taskId(String flow, String trigger) {
        return TaskTable.EXECUTABLE.taskId("cron-" + Names.digest(flow, trigger));
    }

    private static Map<String, Trigger.OnCron> triggersOf(FlowDefinition definition) {
        Map<String, Trigger.OnCron> byId = new TreeMap<>();
        for (Trigger trigger : definition.triggers()) {
            if (trigger instanceof Trigger.OnCron cron) {
                byId.put(cron.id(), cron);
            }
        }
        return byId;
    }
}
