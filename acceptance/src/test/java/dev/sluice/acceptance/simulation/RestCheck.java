package dev.sluice.acceptance.simulation;

import static dev.sluice.acceptance.simulation.Promise.NOT_STRANDED;
import static dev.sluice.acceptance.simulation.Promise.NO_ORPHANS;
import static dev.sluice.acceptance.simulation.Promise.REST;
import static dev.sluice.acceptance.simulation.Promise.ROLLOUTS;

import dev.sluice.acceptance.simulation.Snapshot.Stay;
import dev.sluice.internal.state.InstanceBody;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.state.QueueName;
import dev.sluice.internal.state.throttle.ThrottleState;
import dev.sluice.internal.step.call.CallProgress;
import dev.sluice.internal.store.instance.InstanceStatus;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.task.QueueHead;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** What must hold once no node has anything to do, no flow is stopped and no instance is paused. */
final class RestCheck {
    private RestCheck() {}

    static void check(World world, Checker checker) {
        checker.events.requireEmittedToHaveArrived();
        checker.broadcasts.requireRest();
        checker.courses.requireRest();
        checker.transactions.requireRest();
        checker.batches.requireRest();
        List<TaskRow> leased = world.store.findExpiredLeases(TaskTable.EXECUTABLE, Long.MAX_VALUE, 10);
        REST.require(leased.isEmpty(), "these are still leased: %s", leased);
        for (QueueHead head : world.store.findQueueHeads(TaskTable.EXECUTABLE)) {
            REST.require(
                    (head.dueAt() > world.now() || waitsForAWorkersTurn(world, QueueName.parse(head.queue())))
                            && QueueName.parse(head.queue()).taker() != QueueName.Taker.SYSTEM,
                    "%s has work left",
                    head);
        }
        for (PublishedFlow flow : checker.flows()) {
            checker.ticks.requireNoneLost(world, flow);
            ROLLOUTS.require(
                    flow.rollouts.isEmpty()
                            || world.store
                                    .findDocument(Names.rolloutDone(flow.key, flow.rollouts.size()))
                                    .isPresent(),
                    "the rollout of %s never ends",
                    flow.key);
        }
        checker.live()
                .forEach(instance -> REST.require(
                        instance.is(InstanceStatus.ACTIVE),
                        "%s is left as %s",
                        instance.id(),
                        instance.row().head()));
        checkCalls(world, checker);
        for (Document key : world.store.scanDocuments(Shelf.UNIQUE_KEYS, "business/", null, 1_000)) {
            NO_ORPHANS.require(checker.isActive(key.body()), "%s has ended, and holds its business key", key.body());
        }
    }

    private static void checkCalls(World world, Checker checker) {
        Set<String> calls =
                checker.tasks(TaskKind.CALL).stream().map(TaskRow::id).collect(Collectors.toSet());
        Set<String> loops =
                checker.tasks(TaskKind.SCOPE).stream().map(TaskRow::id).collect(Collectors.toSet());
        Map<String, Integer> children = new HashMap<>();
        for (Snapshot instance : checker.live()) {
            InstanceBody.Parent parent = InstanceBody.of(instance.row()).parent();
            boolean undoesAlone =
                    instance.stays().stream().anyMatch(stay -> stay.step().equals(PublishedVersion.CANCEL));
            if (parent != null && (calls.contains(parent.callId()) || !undoesAlone)) {
                NO_ORPHANS.require(
                        calls.contains(parent.callId()), "%s outlives the step that called it", instance.id());
                children.merge(parent.callId(), 1, Integer::sum);
            }
        }
        for (Snapshot instance : checker.live()) {
            for (Stay stay : instance.stays()) {
                if (stay.is(TaskKind.CALL) && stay.visit().incident == null) {
                    CallProgress call = stay.visit().state(CallProgress.class);
                    int running = children.getOrDefault(stay.id(), 0);
                    NOT_STRANDED.require(
                            running > 0 && running == Math.min(call.parallelism, call.total - call.done),
                            "%s has %s live children",
                            stay.task(),
                            running);
                }
            }
        }
        for (Document document : world.store.scanDocuments(Shelf.CALLS, "", null, 10_000)) {
            String owner = document.id().substring(0, document.id().indexOf('/'));
            NO_ORPHANS.require(
                    calls.contains(owner) || loops.contains(owner), "%s outlives its call or loop", document);
        }
    }

    /** A throttle keeps a place for some seconds for a worker that it has put off. */
    private static boolean waitsForAWorkersTurn(World world, QueueName queue) {
        String name = queue.throttle();
        return name != null
                && ThrottleState.of(name, world.store.findDocument(ThrottleState.keyOf(name))).line().wants().stream()
                        .anyMatch(want ->
                                want.until() > world.now() && want.name().table() == TaskTable.EXTERNAL);
    }
}
