package dev.sluice.internal.event;

import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.event.EventDecisions.Delivery;
import dev.sluice.internal.flow.Trigger;
import dev.sluice.internal.instance.Broadcasts;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.operation.ChoreDecisions;
import dev.sluice.internal.operation.InstanceDecisions;
import dev.sluice.internal.rollout.UpToDate;
import dev.sluice.internal.state.BroadcastCount;
import dev.sluice.internal.state.Chore;
import dev.sluice.internal.state.FlowState;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.state.SentEvent;
import dev.sluice.internal.state.StoredBroadcast;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.StoreFormat;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskStatus;
import dev.sluice.internal.store.task.TaskTable;
import dev.sluice.internal.store.unit.Guard;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.LongStream;

/** Sending a broadcast to the waits of flows, and the steps of the sweep that takes it to each instance. */
public final class BroadcastDecisions {
    private BroadcastDecisions() {}

    /**
     * Makes the broadcast owed to every open wait of these flows, at one instant: so no wait that it brings about in one flow
     * gets it in another. It is one small unit, whatever the number of instances.
     */
    public static Decision<Map<String, Delivery>> announce(Facts facts, SentEvent event, List<String> flows) {
        facts.requireFormat(StoreFormat.V0_2, "A broadcast");
        List<FlowState> present = flows.stream()
                .flatMap(flow -> facts.findFlow(flow).stream())
                .filter(FlowState::takesNewWork)
                .toList();
        List<FlowState> listening = present.stream()
                .filter(flow -> flow.awaitedEvents().contains(event.type()))
                .toList();
        if (listening.isEmpty()) {
            return new Decision.Answer<>(Map.of());
        }
        Map<String, Delivery> deliveries = new TreeMap<>();
        UnitOfWork.Builder unit = UnitOfWork.builder(listening.getFirst().key(), facts.now());
        for (FlowState flow : listening) {
            DocumentKey receipt = Names.eventReceipt(flow.key(), "", event.source(), event.id());
            if (Receipts.isDuplicate(facts, event, receipt)) {
                deliveries.put(flow.key(), Delivery.DUPLICATE);
                continue;
            }
            BroadcastCount before = flow.broadcastsOf(event.type());
            Receipts.write(facts, event, unit, receipt);
            count(unit, flow, event.type(), new BroadcastCount(before.sent() + 1, before.swept()));
            unit.put(new Document(
                    Names.broadcast(flow.key(), event.type(), before.sent() + 1),
                    1,
                    null,
                    Json.write(new StoredBroadcast(flow.generation(), event))));
            if (!before.anyUnderWay()) {
                String id = TaskTable.EXECUTABLE.taskId(facts.uniqueId() + Integer.toString(deliveries.size(), 36));
                unit.createTask(
                        new Chore.Broadcast(event.type(), 0, null).row(id, flow.key(), facts.now(), facts.now()));
            }
            deliveries.put(flow.key(), Delivery.TAKEN);
        }
        // A flow that is left out may have begun to wait for the type since this node last saw it.
        present.stream()
                .filter(flow -> !deliveries.containsKey(flow.key()))
                .forEach(flow -> unit.guard(new Guard.Generation(flow.key(), flow.generation())));
        return deliveries.containsValue(Delivery.TAKEN)
                ? new Decision.Commit<>(unit.build(), deliveries)
                : new Decision.Answer<>(deliveries);
    }

    /** The ids of the flow's triggers for the type. */
    public static List<String> triggers(Facts facts, String flow, String type) {
        return facts.findFlow(flow).stream()
                .flatMap(state -> facts.definition(flow, state.version()).triggers().stream())
                .filter(trigger -> trigger instanceof Trigger.OnEvent onEvent
                        && onEvent.event().equals(type))
                .map(Trigger::id)
                .toList();
    }

    /** Makes one commit towards the instance's having had what the pass brings. Gives false if it needs none. */
    public static Decision<Boolean> reach(Facts facts, String instanceId, Chore.Broadcast pass) {
        boolean isOwed = facts.get(new Read.LiveInstance(instanceId))
                // A migration that it has yet to go through may give it the wait.
                .filter(row ->
                        row.head().rollout() < facts.flow(row.flow()).rollouts().size()
                                || Broadcasts.areOwed(facts, row, pass.type(), pass.upTo()))
                .isPresent();
        return isOwed ? InstanceDecisions.catchUp(facts, instanceId) : new Decision.Answer<>(false);
    }

    /** Forgets the broadcasts that a pass has taken round, and begins another if more have been sent meanwhile. */
    public static Decision<Boolean> endPass(Facts facts, TaskRow chore, Chore.Broadcast pass) {
        if (ChoreDecisions.isLost(facts, chore)) {
            return new Decision.Answer<>(false);
        }
        FlowState flow = facts.flow(chore.flow());
        BroadcastCount before = flow.broadcastsOf(pass.type());
        BroadcastCount after = new BroadcastCount(before.sent(), pass.upTo());
        UnitOfWork.Builder unit = after.anyUnderWay()
                ? ChoreDecisions.requeue(
                        UnitOfWork.builder(flow.key(), facts.now()),
                        chore,
                        new Chore.Broadcast(pass.type(), 0, null),
                        facts.now())
                : ChoreDecisions.ending(facts, chore);
        count(unit, flow, pass.type(), after);
        LongStream.rangeClosed(before.swept() + 1, after.swept())
                .forEach(number -> unit.delete(Names.broadcast(flow.key(), pass.type(), number)));
        return new Decision.Commit<>(unit.build(), true);
    }

    /** Lets a path go on that has waited at its entry for its broadcast to be sent. */
    public static Decision<Boolean> release(Facts facts, String instanceId, String entryId) {
        Optional<InstanceRow> row = facts.get(new Read.LiveInstance(instanceId));
        Optional<TaskRow> entry =
                facts.get(new Read.Task(entryId)).filter(task -> task.state().status() == TaskStatus.WAITING);
        if (row.isEmpty() || entry.isEmpty()) {
            return new Decision.Answer<>(false);
        }
        return UpToDate.change(facts, row.get(), edit -> {
            edit.walk().resume(edit.visits().take(entry.get()));
            return edit.commit(true);
        });
    }

    private static void count(UnitOfWork.Builder unit, FlowState flow, String type, BroadcastCount count) {
        unit.putNext(Names.flow(flow.key()), flow.generation(), null, Json.write(flow.withBroadcasts(type, count)));
    }
}
