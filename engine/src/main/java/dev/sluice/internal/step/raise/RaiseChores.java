package dev.sluice.internal.step.raise;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.sluice.SluiceException;
import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.history.Input;
import dev.sluice.internal.instance.StepContext;
import dev.sluice.internal.operation.ChoreDecisions;
import dev.sluice.internal.rollout.UpToDate;
import dev.sluice.internal.state.Chore;
import dev.sluice.internal.state.InstanceBody;
import dev.sluice.internal.step.ChoreType;
import dev.sluice.internal.store.task.TaskRow;

/** Takes a {@code raise} step's error from one calling instance to the next. */
final class RaiseChores {
    static final ChoreType<Offer> OFFER =
            new ChoreType<>(Offer.class, (node, offer) -> node.conclude(facts -> decide(facts, node.task(), offer)));

    /** The visit {@code visitId} of {@code step} waits while its error is offered {@code to} a call. */
    @JsonTypeName("offer")
    record Offer(String instanceId, String visitId, String step, String error, InstanceBody.Parent to)
            implements Chore {
        @Override
        public boolean waitsOutStop() {
            return true;
        }
    }

    private RaiseChores() {}

    /** The commit that offers it also moves the chore on, so each call is offered it once. */
    private static Decision<Boolean> decide(Facts facts, TaskRow task, Offer offer) {
        if (ChoreDecisions.isLost(facts, task)) {
            return new Decision.Answer<>(false);
        }
        Chore goOn = new Chore.Proceed(offer.instanceId(), offer.visitId());
        return UpToDate.changeVisit(facts, offer.to().instanceId(), offer.to().callId(), call -> {
                    boolean isTaken = isTakenBy(call, offer);
                    InstanceBody.Parent next = isTaken ? null : call.parent();
                    // The end of a call cancels its children, and theirs.
                    if (call.hasEnded()) {
                        ChoreDecisions.end(call.unit(), task);
                    } else {
                        Chore rest = next == null
                                ? goOn
                                : new Offer(offer.instanceId(), offer.visitId(), offer.step(), offer.error(), next);
                        ChoreDecisions.requeue(call.unit(), task, rest, facts.now());
                    }
                    return call.commit(true);
                })
                .orElseGet(() -> ChoreDecisions.continueLater(facts, task, goOn, facts.now()));
    }

    private static boolean isTakenBy(StepContext call, Offer offer) {
        call.cameIn(new Input.Offered(call.path(), offer.error(), offer.step()));
        try {
            return call.offer(offer.error(), offer.step());
        } catch (SluiceException e) {
            call.openIncident("The error " + offer.error() + " of a child could not be taken. " + e.getMessage());
            return true;
        }
    }
}
