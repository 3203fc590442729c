package dev.sluice.acceptance.simulation;

import static dev.sluice.acceptance.simulation.Promise.JOINS;
import static dev.sluice.acceptance.simulation.Promise.NOT_STRANDED;
import static dev.sluice.acceptance.simulation.Promise.NO_ORPHANS;
import static dev.sluice.acceptance.simulation.Promise.SOUND;

import dev.sluice.acceptance.simulation.Snapshot.Stay;
import dev.sluice.internal.state.IncidentBody;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.state.Route;
import dev.sluice.internal.state.Subscription;
import dev.sluice.internal.state.TimerState;
import dev.sluice.internal.store.instance.InstanceHead;
import dev.sluice.internal.store.instance.InstanceStatus;
import dev.sluice.internal.store.query.IncidentFilter;
import dev.sluice.internal.store.row.IncidentRow;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskStatus;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** An instance's rows fit together: every visit has a way on, and every row has an owner. */
final class ShapeCheck {
    /** Of an instance's task that has outlived several leases. */
    static final Duration LONGEST_PAUSE = Duration.ofSeconds(3);

    private ShapeCheck() {}

    static void check(World world, Snapshot instance) {
        checkIncidents(world, instance);
        int kept = world.store
                .scanDocuments(Shelf.INBOX, Names.instanceInbox(instance.id()).id(), null, 1_000)
                .size();
        if (!instance.isLive()) {
            NO_ORPHANS.require(
                    instance.tasks().isEmpty(), "%s has ended, and has the tasks %s", instance.id(), instance.tasks());
            NO_ORPHANS.require(kept == 0, "%s has ended, and has kept events", instance.id());
            return;
        }
        InstanceHead head = instance.row().head();
        NOT_STRANDED.require(!instance.stays().isEmpty(), "%s is live, and stands at no step", instance.id());
        NOT_STRANDED.require(
                head.visits() == instance.stays().size(),
                "%s counts %s visits, and has %s",
                instance.id(),
                head.visits(),
                instance.stays().size());
        NO_ORPHANS.require(
                head.keptEvents() == kept,
                "%s counts %s kept events, and has %s",
                instance.id(),
                head.keptEvents(),
                kept);
        for (TaskRow task : instance.tasks()) {
            NO_ORPHANS.require(
                    instance.stay(task.id()) != null
                            || instance.stay(task.content().body()) != null,
                    "%s belongs to no visit",
                    task);
            NOT_STRANDED.require(
                    task.state().status() != TaskStatus.PAUSED || !instance.is(InstanceStatus.ACTIVE),
                    "an active instance has the paused %s",
                    task);
        }
        for (Stay stay : instance.stays()) {
            checkAlarm(world, instance, stay);
            checkSubscriptions(instance, stay);
            checkJoin(instance, stay);
        }
    }

    private static void checkIncidents(World world, Snapshot instance) {
        IncidentFilter filter = new IncidentFilter();
        filter.instanceId = instance.id();
        filter.open = true;
        Set<String> stuck = new HashSet<>();
        for (IncidentRow incident : world.store.searchIncidents(filter, null, 1_000)) {
            IncidentBody body = IncidentBody.of(incident);
            SOUND.require(!body.message().contains("engine failed"), "%s", incident);
            NO_ORPHANS.require(
                    instance.stay(body.taskId()) != null && stuck.add(body.taskId()),
                    "%s has no task of its own",
                    incident);
        }
        for (Stay stay : instance.stays()) {
            NOT_STRANDED.require(
                    (stay.task().state().status() == TaskStatus.FAILED) == stuck.contains(stay.id())
                            || (stay.is(TaskKind.TIMER) && stuck.contains(stay.id())),
                    "the open incidents do not fit %s",
                    stay.task());
        }
    }

    private static void checkAlarm(World world, Snapshot instance, Stay stay) {
        long now = world.now();
        long due = Long.MAX_VALUE;
        for (TimerState timer : stay.visit().timers) {
            due = timer.spent() ? due : Math.min(due, timer.dueAt());
        }
        List<TaskRow> alarms = instance.alarms(stay);
        NOT_STRANDED.require(
                alarms.size() == (due == Long.MAX_VALUE ? 0 : 1), "%s has the alarms %s", stay.task(), alarms);
        for (TaskRow alarm : alarms) {
            boolean wasPutOff = world.store
                    .findDocument(Shelf.RECEIPTS.key("deaths/" + alarm.id()))
                    .isPresent();
            NOT_STRANDED.require(
                    alarm.state().status() == TaskStatus.LOCKED
                            || alarm.state().dueAt() <= Math.max(due, now + (wasPutOff ? LONGEST_PAUSE.toMillis() : 0)),
                    "%s is later than its timer, due at %s",
                    alarm,
                    due);
        }
    }

    private static void checkSubscriptions(Snapshot instance, Stay stay) {
        int keyed = 0;
        boolean hasOwn = false;
        for (Subscription subscription : stay.visit().subscriptions) {
            keyed += subscription.key() == null ? 0 : 1;
            hasOwn |= subscription.catchId().isEmpty();
        }
        NOT_STRANDED.require(
                instance.attached(stay, TaskKind.SUBSCRIPTION).size() == keyed,
                "the subscriptions of %s do not fit it",
                stay.task());
        NOT_STRANDED.require(hasOwn == stay.is(TaskKind.RECEIVE), "%s does not wait for its own event", stay.task());
    }

    private static void checkJoin(Snapshot instance, Stay stay) {
        Route route = stay.visit().route;
        if (route.joinId() != null && !stay.isLate()) {
            Stay join = instance.stay(route.joinId());
            JOINS.require(
                    join != null && join.task().branches().pending().contains(route.branch()),
                    "no join waits for %s",
                    stay.task());
        }
        if (stay.is(TaskKind.JOIN)) {
            List<Integer> out = instance.stays().stream()
                    .filter(other -> !other.isLate())
                    .map(other -> other.visit().route)
                    .filter(other -> stay.id().equals(other.joinId()))
                    .map(Route::branch)
                    .sorted()
                    .toList();
            JOINS.require(
                    out.equals(stay.task().branches().pending()), "the branches %s are out, for %s", out, stay.task());
            JOINS.require(
                    out.isEmpty() != (stay.task().state().status() == TaskStatus.AWAITING_BRANCHES),
                    "the state of %s does not fit its branches",
                    stay.task());
        }
    }
}
