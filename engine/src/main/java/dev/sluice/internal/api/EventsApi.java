package dev.sluice.internal.api;

import dev.sluice.Event;
import dev.sluice.Events;
import dev.sluice.KeptEventQuery;
import dev.sluice.SluiceException;
import dev.sluice.internal.api.request.Caller;
import dev.sluice.internal.decision.Bounds;
import dev.sluice.internal.decision.Outcome;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.event.EventDecisions;
import dev.sluice.internal.event.EventDecisions.Delivery;
import dev.sluice.internal.event.KeptEventDecisions;
import dev.sluice.internal.runtime.commit.Request;
import dev.sluice.internal.state.Sender;
import dev.sluice.internal.state.SentEvent;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** {@link Events} on a node. */
final class EventsApi implements Events {
    private static final Logger LOG = LoggerFactory.getLogger(EventsApi.class);

    private final Caller caller;

    private final Sender sender;

    EventsApi(Caller caller) {
        this(caller, caller.rights().asSender());
    }

    EventsApi(Caller caller, Sender sender) {
        this.caller = caller;
        this.sender = sender;
    }

    @Override
    public Receipt send(Event event) {
        SentEvent sent = checked(event);
        Map<String, Delivery> byFlow =
                caller.node().events.send(sent, sender, true, () -> Request.with(caller.rights()));
        List<String> refusers = byFlow.keySet().stream()
                .filter(flow -> byFlow.get(flow) == Delivery.REFUSED)
                .toList();
        if (!refusers.isEmpty()) {
            throw new SluiceException(
                    SluiceException.Code.FLOW_STOPPED,
                    "The event was refused by the stopped flow " + String.join(", ", refusers)
                            + "; other flows have taken it");
        }
        return receipt(sent, byFlow.values());
    }

    @Override
    public Receipt sendTo(String instanceId, Event event) {
        SentEvent sent = checkedForOne(event);
        Delivery delivery = caller.onceStarted(
                instanceId, () -> caller.decide(facts -> new EventDecisions(facts, sent).sendTo(instanceId)));
        return receipt(sent, List.of(delivery));
    }

    @Override
    public KeptEventQuery kept() {
        return new KeptEventSearch(caller);
    }

    @Override
    public void withdraw(String keptId) {
        KeptEventId id = KeptEventId.parse(keptId);
        String instanceId = id.instanceId();
        if (!caller.decide(facts -> instanceId == null
                ? KeptEventDecisions.withdrawFromFlow(facts, id.document())
                : KeptEventDecisions.withdrawFromInstance(facts, instanceId, id.document()))) {
            throw KeptEventId.notFound();
        }
    }

    private Receipt receipt(SentEvent sent, Collection<Delivery> deliveries) {
        Outcome outcome = deliveries.stream()
                .map(EventsApi::outcomeOf)
                .min(Comparator.naturalOrder())
                .map(first -> first == Outcome.TAKEN && sent.broadcast() ? Outcome.BROADCAST : first)
                .orElse(Outcome.UNWANTED);
        caller.node().telemetry.eventSent(outcome);
        if (outcome == Outcome.UNWANTED && LOG.isDebugEnabled()) {
            LOG.debug(
                    "Nothing takes the event {} with the key {}",
                    Rejections.quote(sent.type()),
                    sent.key() == null ? "none" : Rejections.quote(sent.key()));
        }
        return new Receipt(sent.id(), outcome == Outcome.DUPLICATE, outcome);
    }

    private static Outcome outcomeOf(Delivery delivery) {
        return switch (delivery) {
            case TAKEN -> Outcome.TAKEN;
            case KEPT -> Outcome.KEPT;
            case DROPPED -> Outcome.DROPPED;
            case DUPLICATE -> Outcome.DUPLICATE;
            case REFUSED, UNWANTED, OVERTAKEN -> Outcome.UNWANTED;
        };
    }

    SentEvent checkedForOne(Event event) {
        if (event.isBroadcast()) {
            throw Rejections.badRequest(
                    "A broadcast goes to every instance that waits for it, so it cannot be sent to one");
        }
        return checked(event);
    }

    SentEvent checked(Event event) {
        Bounds bounds = caller.bounds();
        return new SentEvent(
                event.id() == null ? caller.node().ids.next() : bounds.name("event's id", event.id()),
                event.source().isEmpty() ? "" : bounds.name("event's source", event.source()),
                event.id() != null,
                bounds.name("event's type", event.type()),
                event.key() == null ? null : bounds.name("event's key", event.key()),
                bounds.eventData(event.data()),
                caller.millis("time to live", event.timeToLive(), 0),
                caller.author(),
                event.isBroadcast());
    }
}
