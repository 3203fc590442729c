package dev.sluice.internal.event;

import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.decision.StartRequest;
import dev.sluice.internal.expression.Schedule;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.flow.Trigger;
import dev.sluice.internal.history.InstanceEntry;
import dev.sluice.internal.instance.InstanceEdit;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.operation.ChoreDecisions;
import dev.sluice.internal.operation.InstanceDecisions;
import dev.sluice.internal.operation.StartDecisions;
import dev.sluice.internal.state.Chore;
import dev.sluice.internal.state.FlowState;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.state.Times;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.StoreFormat;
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

/** Triggers with a schedule. Each is one chore, which the unit that starts a tick's instance moves on to the next tick. */
public final class TickDecisions {
    /** A tick that fell due this shortly before a node came up is late, not missed. */
    private static final long GRACE_MILLIS = Duration.ofMinutes(1).toMillis();

    private static final int MOST_TICKS_PASSED_AT_ONCE = 1_000;

    /** The chore of a schedule that has run out waits for this, so that a publish always has one to change. */
    private static final long NEVER_DUE = Instant.parse("9999-12-31T23:59:59Z").toEpochMilli();

    private TickDecisions() {}

    /** Gives false if the chore's lease is lost. */
    public static Decision<Boolean> tick(Facts facts, TaskRow task, Chore.Tick chore, long nodeStartedAt) {
        FlowState flow = facts.findFlow(task.flow()).orElse(null);
        if (flow == null || !flow.takesNewWork()) {
            return ChoreDecisions.continueLater(facts, task, chore, facts.now() + GRACE_MILLIS);
        }
        Trigger.OnSchedule trigger =
                triggersOf(facts.definition(flow.key(), flow.version())).get(chore.trigger());
        if (trigger == null
                || trigger.schedule().floats() != (chore.countedFrom() != null)
                || ChoreDecisions.isLost(facts, task)) {
            return new Decision.Answer<>(false);
        }
        long tick = chore.tick();
        for (int passed = 0; passed < MOST_TICKS_PASSED_AT_ONCE && tick <= facts.now() && !flow.stopped(); passed++) {
            long next = nextTick(trigger, chore.countedFrom(), tick);
            boolean overtaken = next <= facts.now();
            boolean runs = switch (trigger.missed()) {
                case ALL -> true;
                case LAST -> !overtaken;
                case SKIP -> !overtaken && tick > flow.resumedAt() && tick >= nodeStartedAt - GRACE_MILLIS;
            };
            if (runs) {
                return start(facts, task, trigger, chore, tick, next);
            }
            tick = next;
        }
        return moveOn(facts, task, chore, tick);
    }

    private static Decision<Boolean> start(
            Facts facts, TaskRow task, Trigger trigger, Chore.Tick chore, long tick, long next) {
        String id = Names.instanceOfTick(task.flow(), trigger.id(), tick);
        // The old schedule may have had the same tick, and run it while the publish was on its way.
        if (chore.rescheduled() != null && InstanceDecisions.find(facts, id).isPresent()) {
            return moveOn(facts, task, chore, next);
        }
        InstanceEdit edit = StartDecisions.create(
                facts,
                new StartRequest(task.flow(), id, false, null, Map.of(), null),
                new InstanceEntry.Trigger(null, trigger.id(), Times.text(tick), trigger.start()),
                null);
        requeue(facts, edit.unit(), task, chore, next);
        return new Decision.Commit<>(StartDecisions.firstUnit(edit), true);
    }

    private static Decision<Boolean> moveOn(Facts facts, TaskRow task, Chore.Tick chore, long tick) {
        UnitOfWork.Builder unit = UnitOfWork.builder(task.flow(), facts.now())
                .guard(new Guard.Generation(task.flow(), facts.flow(task.flow()).generation()));
        requeue(facts, unit, task, chore, tick);
        return new Decision.Commit<>(unit.build(), true);
    }

    private static void requeue(Facts facts, UnitOfWork.Builder unit, TaskRow task, Chore.Tick chore, long tick) {
        Chore.Tick rest = new Chore.Tick(
                chore.trigger(), tick, chore.countedFrom(), tick <= facts.now() ? chore.rescheduled() : null);
        ChoreDecisions.requeue(unit, task, rest, Math.min(tick, NEVER_DUE));
    }

    /** Brings the chores in line with a new version. One whose schedule has not changed is left as it is. */
    public static void reschedule(
            Facts facts, UnitOfWork.Builder unit, @Nullable FlowDefinition before, FlowDefinition after) {
        Map<String, Trigger.OnSchedule> old = before == null ? new HashMap<>() : triggersOf(before);
        for (Trigger.OnSchedule trigger : triggersOf(after).values()) {
            Trigger.OnSchedule previous = old.remove(trigger.id());
            if (previous == null) {
                unit.createTask(firstChore(facts, after.key(), trigger, false));
            } else if (!previous.schedule().text().equals(trigger.schedule().text())) {
                TaskRow row = firstChore(facts, after.key(), trigger, true);
                unit.updateTask(new TaskUpdate(row.id(), row.content(), row.state()));
            }
        }
        old.keySet().forEach(id -> unit.deleteTask(taskId(after.key(), id)));
    }

    public static void unschedule(UnitOfWork.Builder unit, FlowDefinition flow) {
        triggersOf(flow).keySet().forEach(id -> unit.deleteTask(taskId(flow.key(), id)));
    }

    private static TaskRow firstChore(Facts facts, String flow, Trigger.OnSchedule trigger, boolean replaces) {
        String id = taskId(flow, trigger.id());
        Long countedFrom = null;
        if (trigger.schedule().floats()) {
            // Else a new holiday would shift every later tick to the time of its publish.
            countedFrom = facts.get(new Read.Task(id))
                    .map(row ->
                            Json.read(row.content().body(), Chore.Tick.class).countedFrom())
                    .orElse(facts.now());
        }
        long tick = nextTick(trigger, countedFrom, facts.now());
        Boolean rescheduled = (replaces && facts.mayStore(StoreFormat.V0_2)) ? true : null;
        return new Chore.Tick(trigger.id(), tick, countedFrom, rescheduled)
                .row(id, flow, facts.now(), Math.min(tick, NEVER_DUE));
    }

    private static long nextTick(Trigger.OnSchedule trigger, @Nullable Long countedFrom, long after) {
        Schedule schedule =
                countedFrom == null ? trigger.schedule() : trigger.schedule().countedFrom(countedFrom);
        return schedule.nextAfter(Instant.ofEpochMilli(after)).toEpochMilli();
    }

    private static String taskId(String flow, String trigger) {
        return TaskTable.EXECUTABLE.taskId("cron-" + Names.digest(flow, trigger));
    }

    private static Map<String, Trigger.OnSchedule> triggersOf(FlowDefinition definition) {
        Map<String, Trigger.OnSchedule> byId = new TreeMap<>();
        for (Trigger trigger : definition.triggers()) {
            if (trigger instanceof Trigger.OnSchedule timed) {
                byId.put(timed.id(), timed);
            }
        }
        return byId;
    }
}
