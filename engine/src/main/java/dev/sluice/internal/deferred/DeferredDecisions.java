package dev.sluice.internal.deferred;

import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.decision.StartRequest;
import dev.sluice.internal.event.BroadcastDecisions;
import dev.sluice.internal.event.EventDecisions;
import dev.sluice.internal.event.EventDecisions.Delivery;
import dev.sluice.internal.flow.Reach;
import dev.sluice.internal.operation.ExternalDecisions;
import dev.sluice.internal.operation.InstanceDecisions;
import dev.sluice.internal.operation.StartDecisions;
import dev.sluice.internal.state.Deferred;
import dev.sluice.internal.state.SentEvent;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.function.Function;
import java.util.stream.Stream;

/** Each deletes the stored request in the unit that deals with it, and gives false if another has done so first. */
public final class DeferredDecisions {
    private DeferredDecisions() {}

    /** An event to all flows takes a unit for each, so it must have been sent already. */
    public static Decision<Boolean> carryOut(Facts facts, DocumentKey key, Deferred request) {
        return ifStored(facts, key, stored -> switch (effectOf(facts, request, true)) {
            case Decision.Commit<?> commit ->
                new Decision.Commit<>(commit.unit().consuming(stored, request.mentions()), true);
            case Decision.First<?> first -> new Decision.First<>(first.unit());
            case Decision.Answer<?> nothingToDo ->
                ending(UnitOfWork.builder(request.flow(), facts.now()), stored, request);
        });
    }

    /** Keeps it among the failed ones. */
    public static Decision<Boolean> fail(Facts facts, DocumentKey key, Deferred request, String message) {
        UnitOfWork.Builder unit = UnitOfWork.builder(request.flow(), facts.now())
                .put(request.failed(facts.now(), Rejections.brief(message)));
        return ifStored(facts, key, stored -> ending(unit, stored, request));
    }

    public static Decision<Boolean> discard(Facts facts, DocumentKey key) {
        return ifStored(facts, key, stored -> {
            Deferred request = Deferred.of(stored);
            return ending(UnitOfWork.builder(request.flow(), facts.now()), stored, request);
        });
    }

    /** What the request does, as the call of the same name would decide it. An answer means that it is a repeat. */
    public static Decision<?> effectOf(Facts facts, Deferred request, boolean wasAccepted) {
        return switch (request.wish()) {
            case Deferred.Start start ->
                StartDecisions.start(
                        facts,
                        new StartRequest(
                                request.flow(),
                                start.instanceId(),
                                start.idWasChosen(),
                                start.businessKey(),
                                start.variables(),
                                null),
                        wasAccepted);
            case Deferred.SendTo to -> {
                // The start that it follows may have lost its id to another flow.
                InstanceDecisions.find(facts, to.instanceId())
                        .filter(row -> !request.flow().isEmpty() && !row.flow().equals(request.flow()))
                        .ifPresent(row -> {
                            throw Rejections.idInUse(row.id(), row.flow(), Reach.NONE);
                        });
                yield new EventDecisions(facts, to.event()).sendTo(to.instanceId());
            }
            case Deferred.Complete complete ->
                ExternalDecisions.complete(
                        facts, complete.taskId(), complete.token(), complete.variables(), request.madeAt());
            case Deferred.Send send -> new Decision.Answer<>(false);
        };
    }

    /** Whether the flow would take the event or keep it. */
    public static boolean wants(Facts facts, String flow, SentEvent event) {
        return !(new EventDecisions(facts, event).offerTo(flow, facts.uniqueId(), false) instanceof Decision.Answer);
    }

    /** Whether the flow is stopped, and would send the event back. */
    public static boolean refuses(Facts facts, String flow, SentEvent event) {
        if (!facts.flow(flow).stopped()) {
            return false;
        }
        EventDecisions offers = new EventDecisions(facts, event);
        Stream<Decision<Delivery>> answers = event.broadcast()
                ? BroadcastDecisions.triggers(facts, flow, event.type()).stream()
                        .map(trigger -> offers.offerToTrigger(flow, trigger, facts.uniqueId(), true))
                : Stream.of(offers.offerTo(flow, facts.uniqueId(), true));
        return answers.anyMatch(new Decision.Answer<>(Delivery.REFUSED)::equals);
    }

    private static Decision<Boolean> ifStored(
            Facts facts, DocumentKey key, Function<Document, Decision<Boolean>> decide) {
        return facts.get(new Read.One(key)).map(decide).orElse(new Decision.Answer<>(false));
    }

    private static Decision<Boolean> ending(UnitOfWork.Builder unit, Document stored, Deferred request) {
        return new Decision.Commit<>(unit.build().consuming(stored, request.mentions()), true);
    }
}
