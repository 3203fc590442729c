package dev.sluice.internal.step.call;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.sluice.SluiceException;
import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.lookup.Families;
import dev.sluice.internal.operation.InstanceDecisions;
import dev.sluice.internal.operation.StartDecisions;
import dev.sluice.internal.state.Chore;
import dev.sluice.internal.step.ChoreContext;
import dev.sluice.internal.step.ChoreType;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.row.Skim;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Starts, collects and cancels the children of a {@code call} step. */
final class CallChores {
    static final List<ChoreType<?>> ALL = List.of(
            new ChoreType<>(Chore.AdvanceCall.class, CallChores::advance),
            new ChoreType<>(CancelChildren.class, CallChores::cancelChildren));

    /** Cancels the children from index {@code from} on. {@code undo} is true or null. */
    @JsonTypeName("cancel-children")
    record CancelChildren(
            String callId,
            CallProgress call,
            int from,
            @Nullable Boolean undo) implements Chore {}

    private CallChores() {}

    private static boolean advance(ChoreContext node, Chore.AdvanceCall chore) {
        // Every child's end makes a chore, but one round collects many children and leaves their chores nothing to do.
        Optional<Boolean> advanced = node.inTurn(chore.callId(), () -> {
            boolean collected = chore.news() != null
                    && node.store().findDocument(Shelf.CALLS.key(chore.news())).isEmpty();
            return collected ? Optional.empty() : Optional.of(runRound(node, chore));
        });
        return advanced.orElseGet(node::finish);
    }

    private static boolean runRound(ChoreContext node, Chore.AdvanceCall chore) {
        CallDecisions.Started started = startChildren(
                node, node.decideAndHold(facts -> CallDecisions.plan(facts, chore), CallDecisions.Plan::bytes));
        return node.conclude(facts -> CallDecisions.advance(facts, node.task(), chore, started));
    }

    private static CallDecisions.Started startChildren(ChoreContext node, CallDecisions.Plan plan) {
        try {
            node.forEach(plan.children(), child -> node.decide(facts -> StartDecisions.start(facts, child)));
            return plan.started();
        } catch (SluiceException e) {
            if (e.code() == SluiceException.Code.UNAVAILABLE) {
                throw e;
            }
            return CallDecisions.Started.failed(String.valueOf(e.getMessage()));
        }
    }

    private static boolean cancelChildren(ChoreContext node, CancelChildren chore) {
        CallProgress call = chore.call();
        int to = Math.min(call.startableBelow(), chore.from() + CallProgress.BATCH);
        List<Integer> indexes = IntStream.range(chore.from(), to).boxed().toList();
        // A round under way may be about to start these, so their ids are taken before the live ones are looked for.
        node.forEach(
                indexes.stream()
                        .filter(index -> index >= call.started || index.equals(call.failed))
                        .toList(),
                index -> node.decide(
                        facts -> StartDecisions.reserveId(facts, call.flow, call.childId(chore.callId(), index))));
        List<String> ids = indexes.stream()
                .map(index -> call.childId(chore.callId(), index))
                .toList();
        List<InstanceRow> live = node.store().skimInstances(InstanceTable.LIVE, ids, Skim.MANY);
        if (!live.isEmpty()) {
            String reason =
                    node.decide(facts -> new Decision.Answer<>(CallDecisions.whyUnwanted(facts, live.getFirst())));
            node.forEach(live, child -> cancel(node, child.id(), reason, chore.undo() != null));
        }
        followErasure(node, ids);
        return to == call.startableBelow()
                ? node.finish()
                : node.continueWith(new CancelChildren(chore.callId(), call, to, chore.undo()));
    }

    private static void cancel(ChoreContext node, String instanceId, String reason, boolean undo) {
        node.decide(facts -> facts.get(new Read.LiveInstance(instanceId)).isEmpty()
                ? new Decision.Answer<>(false)
                : undo
                        ? InstanceDecisions.cancelAndUndo(facts, instanceId, "Its parent was cancelled")
                        : InstanceDecisions.cancel(facts, instanceId, reason));
    }

    /** Whoever deleted their parent has missed a child that was starting at that moment. */
    private static void followErasure(ChoreContext node, List<String> childIds) {
        List<InstanceRow> children = node.store().skimInstances(InstanceTable.FINISHED, childIds, Skim.MANY);
        if (!children.isEmpty() && !new Families(node.store()).hasParent(children.getFirst())) {
            node.forEach(
                    children,
                    child -> node.decide(facts -> InstanceDecisions.erase(facts, child.id(), Long.MAX_VALUE)));
        }
    }
}
