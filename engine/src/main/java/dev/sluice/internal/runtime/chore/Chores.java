package dev.sluice.internal.runtime.chore;

import dev.sluice.SluiceException;
import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.event.CronDecisions;
import dev.sluice.internal.lookup.Families;
import dev.sluice.internal.operation.ChoreDecisions;
import dev.sluice.internal.operation.Deaths;
import dev.sluice.internal.operation.InstanceDecisions;
import dev.sluice.internal.operation.StartDecisions;
import dev.sluice.internal.runtime.Node;
import dev.sluice.internal.runtime.commit.Request;
import dev.sluice.internal.runtime.support.Lanes;
import dev.sluice.internal.runtime.support.Room;
import dev.sluice.internal.state.Chore;
import dev.sluice.internal.step.call.CallDecisions;
import dev.sluice.internal.step.call.CallProgress;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.row.Skim;
import dev.sluice.internal.store.task.TaskRow;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Does the engine's own tasks. Each may be cut off anywhere and begun again. */
public final class Chores {
    private final Node node;
    private final Lanes callLanes;

    public Chores(Node node) {
        this.node = node;
        this.callLanes = new Lanes(node.threads::newLock);
    }

    /** Gives false if the lease was lost. */
    public boolean run(TaskRow leased) {
        try (Room.Hold hold = node.rooms.batches.hold()) {
            Optional<TaskRow> task = leased.isWhole()
                    ? Optional.of(leased)
                    : hold.fit(
                            leased.flow(),
                            () -> node.store.findTask(leased.id()),
                            found -> found.map(TaskRow::bytes).orElse(0L));
            return task.filter(
                            whole -> leased.lease().token().equals(whole.state().token()))
                    .map(whole -> run(whole, hold))
                    .orElse(false);
        }
    }

    private boolean run(TaskRow task, Room.Hold hold) {
        return switch (Chore.of(task)) {
            case Chore.Deliver deliver -> {
                boolean inline = mayRunInline(task);
                deliver.events()
                        .forEach(event -> node.events.send(
                                event, false, () -> Request.ofEngine().inlineOnlyIf(inline)));
                yield finish(task);
            }
            case Chore.FinishCancelling cancelling -> {
                node.decider.decide(
                        Request.ofEngine().trustingAnswer(),
                        facts -> InstanceDecisions.catchUp(facts, cancelling.instanceId()));
                yield finish(task);
            }
            case Chore.AdvanceCall call -> advance(task, call, hold);
            case Chore.CancelChildren children -> cancelChildren(task, children);
            case Chore.RollOut rollout -> node.rollouts.advance(task, rollout);
            case Chore.CronTick tick ->
                node.decider.decide(
                        Request.about(task, null).inlineOnlyIf(mayRunInline(task)),
                        facts -> CronDecisions.tick(facts, task, tick, node.startedAt));
        };
    }

    /** One that is younger than both this node and a lease has outlived no node, and is spared the read. */
    private boolean mayRunInline(TaskRow task) {
        return task.createdAt() > Math.max(node.startedAt, node.now() - node.settings.lease.toMillis())
                || !node.decider.decide(Request.ofEngine(), facts -> Deaths.isSuspect(facts, task));
    }

    private boolean finish(TaskRow task) {
        return node.decider.decide(Request.about(task, null), facts -> ChoreDecisions.finish(facts, task, unit -> {}));
    }

    private boolean advance(TaskRow task, Chore.AdvanceCall chore, Room.Hold hold) {
        // Every child's end makes a chore, but one round collects many children and leaves their chores nothing to do.
        Optional<Boolean> advanced = callLanes.inside(chore.callId(), () -> {
            boolean collected = chore.news() != null
                    && node.store.findDocument(Shelf.CALLS.key(chore.news())).isEmpty();
            return collected ? Optional.empty() : Optional.of(runRound(task, chore, hold));
        });
        return advanced.orElseGet(() -> finish(task));
    }

    private boolean runRound(TaskRow task, Chore.AdvanceCall chore, Room.Hold hold) {
        boolean inline = mayRunInline(task);
        CallDecisions.Started started = startChildren(
                hold.fit(
                        task.flow(),
                        () -> node.decider.decide(Request.ofEngine(), facts -> CallDecisions.plan(facts, chore)),
                        CallDecisions.Plan::bytes),
                inline);
        return node.decider.decide(
                Request.about(task, null).inlineOnlyIf(inline),
                facts -> CallDecisions.advance(facts, task, chore, started));
    }

    private CallDecisions.Started startChildren(CallDecisions.Plan plan, boolean inline) {
        try {
            node.threads.forEach(
                    plan.children(),
                    child -> node.decider.decide(
                            Request.ofEngine().inlineOnlyIf(inline), facts -> StartDecisions.start(facts, child)));
            return plan.started();
        } catch (SluiceException e) {
            if (e.code() == SluiceException.Code.UNAVAILABLE) {
                throw e;
            }
            return CallDecisions.Started.failed(String.valueOf(e.getMessage()));
        }
    }

    private boolean cancelChildren(TaskRow task, Chore.CancelChildren chore) {
        CallProgress call = chore.call();
        int to = Math.min(call.startableBelow(), chore.from() + CallProgress.BATCH);
        List<Integer> indexes = IntStream.range(chore.from(), to).boxed().toList();
        // A round under way may be about to start these, so their ids are taken before the live ones are looked for.
        node.threads.forEach(
                indexes.stream()
                        .filter(index -> index >= call.started || index.equals(call.failed))
                        .toList(),
                index -> node.decider.decide(
                        Request.ofEngine(),
                        facts -> StartDecisions.reserveId(facts, call.flow, call.childId(chore.callId(), index))));
        List<String> ids = indexes.stream()
                .map(index -> call.childId(chore.callId(), index))
                .toList();
        List<InstanceRow> live = node.store.skimInstances(InstanceTable.LIVE, ids, Skim.MANY);
        if (!live.isEmpty()) {
            String reason = node.decider.decide(
                    Request.ofEngine(),
                    facts -> new Decision.Answer<>(CallDecisions.whyUnwanted(facts, live.getFirst())));
            node.threads.forEach(live, child -> cancel(child.id(), reason));
        }
        followErasure(ids);
        if (to == call.startableBelow()) {
            return finish(task);
        }
        return node.decider.decide(
                Request.about(task, null),
                facts -> ChoreDecisions.continueLater(
                        facts, task, new Chore.CancelChildren(chore.callId(), call, to), facts.now()));
    }

    private void cancel(String instanceId, String reason) {
        node.decider.decide(
                Request.ofEngine(),
                facts -> facts.get(new Read.LiveInstance(instanceId)).isEmpty()
                        ? new Decision.Answer<>(false)
                        : InstanceDecisions.cancel(facts, instanceId, reason));
    }

    /** Whoever deleted their parent has missed a child that was starting at that moment. */
    private void followErasure(List<String> childIds) {
        List<InstanceRow> children = node.store.skimInstances(InstanceTable.FINISHED, childIds, Skim.MANY);
        if (!children.isEmpty() && !new Families(node.store).hasParent(children.getFirst())) {
            node.threads.forEach(
                    children,
                    child -> node.decider.decide(
                            Request.ofEngine(), facts -> InstanceDecisions.erase(facts, child.id(), Long.MAX_VALUE)));
        }
    }
}
