package dev.sluice.internal.runtime.chore;

import dev.sluice.SluiceException;
import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.event.BroadcastDecisions;
import dev.sluice.internal.event.EventDecisions;
import dev.sluice.internal.event.EventDecisions.Delivery;
import dev.sluice.internal.lookup.Hearers;
import dev.sluice.internal.runtime.commit.Decider;
import dev.sluice.internal.runtime.commit.Request;
import dev.sluice.internal.runtime.support.Lanes;
import dev.sluice.internal.runtime.support.NodeBase;
import dev.sluice.internal.state.Mailbox;
import dev.sluice.internal.state.Sender;
import dev.sluice.internal.state.SentEvent;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Supplier;

/** Takes an event to each flow that cares for its type. Each flow's part is a unit of its own, unless it is a broadcast. */
public final class EventRouter {
    /** Each miss means that another event or a timer got through, so a real one is found long before this. */
    private static final int MOST_OFFERS = 1_000;

    /** Each flow stores its own copy of a broadcast, and one commit takes about this much of them. */
    private static final int MOST_ANNOUNCED_CHARS = 8 << 20;

    private static final int MOST_FLOWS_AT_ONCE = 1_000;

    private final NodeBase node;
    private final Decider decider;
    private final Lanes lanes;

    public EventRouter(NodeBase node, Decider decider) {
        this.node = node;
        this.decider = decider;
        this.lanes = new Lanes(node.threads::newLock);
    }

    /** Gives what became of it, by flow. {@code refusable} says that there is a sender to tell of a refusal. */
    public Map<String, Delivery> send(SentEvent event, Sender sender, boolean refusable, Supplier<Request> request) {
        List<String> flows = Hearers.of(node.store, event.type(), sender);
        if (event.broadcast()) {
            return broadcast(flows, event, refusable, request);
        }
        Map<String, Delivery> deliveries = new ConcurrentSkipListMap<>();
        node.threads.forEach(flows, flow -> {
            Supplier<Delivery> offer = () -> offer(flow, event, refusable, request);
            // Senders of one key would all pick the same wait, and all but one decide again.
            deliveries.put(
                    flow,
                    event.key() == null
                            ? offer.get()
                            : lanes.inside(
                                    Mailbox.of(flow, event.type(), event.key()).digest(), offer));
        });
        return deliveries;
    }

    /** Waits come before triggers, so that no instance that it starts is among them. */
    private Map<String, Delivery> broadcast(
            List<String> flows, SentEvent event, boolean refusable, Supplier<Request> request) {
        Map<String, Delivery> deliveries = new ConcurrentSkipListMap<>();
        int atOnce = Math.clamp(MOST_ANNOUNCED_CHARS / event.data().length(), 1, MOST_FLOWS_AT_ONCE);
        for (int from = 0; from < Math.max(1, flows.size()); from += atOnce) {
            List<String> some = flows.subList(from, Math.min(from + atOnce, flows.size()));
            // Broadcasts write the states of flows, so all but one would decide again.
            deliveries.putAll(lanes.inside(
                    "broadcasts",
                    () -> decider.decide(request.get(), facts -> BroadcastDecisions.announce(facts, event, some))));
        }
        node.threads.forEach(flows, flow -> {
            for (String trigger : decider.decide(
                    request.get(),
                    facts -> new Decision.Answer<>(BroadcastDecisions.triggers(facts, flow, event.type())))) {
                String instanceId = node.ids.next();
                Delivery delivery = decider.decide(
                        request.get(),
                        facts -> new EventDecisions(facts, event).offerToTrigger(flow, trigger, instanceId, refusable));
                deliveries.merge(flow, delivery, EventRouter::together);
            }
        });
        return deliveries;
    }

    /** The sender must hear of a refusal, whatever else the flow did. */
    private static Delivery together(Delivery one, Delivery other) {
        return one == Delivery.REFUSED || other == Delivery.REFUSED
                ? Delivery.REFUSED
                : Collections.min(List.of(one, other));
    }

    private Delivery offer(String flow, SentEvent event, boolean refusable, Supplier<Request> request) {
        String instanceId = node.ids.next();
        for (int offers = 0; offers < MOST_OFFERS; offers++) {
            Delivery delivery = decider.decide(
                    request.get(), facts -> new EventDecisions(facts, event).offerTo(flow, instanceId, refusable));
            if (delivery != Delivery.OVERTAKEN) {
                return delivery;
            }
        }
        throw new SluiceException(
                SluiceException.Code.UNAVAILABLE,
                "Each wait in flow " + flow + " ended before the event could reach it");
    }
}
