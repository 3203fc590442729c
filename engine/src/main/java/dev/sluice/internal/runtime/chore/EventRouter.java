package dev.sluice.internal.runtime.chore;

import dev.sluice.SluiceException;
import dev.sluice.internal.event.EventDecisions;
import dev.sluice.internal.event.EventDecisions.Delivery;
import dev.sluice.internal.lookup.Scans;
import dev.sluice.internal.runtime.commit.Decider;
import dev.sluice.internal.runtime.commit.Request;
import dev.sluice.internal.runtime.support.Lanes;
import dev.sluice.internal.runtime.support.NodeBase;
import dev.sluice.internal.state.Mailbox;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.state.SentEvent;
import dev.sluice.internal.store.row.Document;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Supplier;

/** Takes an event to each flow that cares for its type. Each flow's part is a unit of its own. */
public final class EventRouter {
    /** Each miss means that another event or a timer got through, so a real one is found long before this. */
    private static final int MOST_OFFERS = 1_000;

    private final NodeBase node;
    private final Decider decider;
    private final Lanes mailboxLanes;

    public EventRouter(NodeBase node, Decider decider) {
        this.node = node;
        this.decider = decider;
        this.mailboxLanes = new Lanes(node.threads::newLock);
    }

    /** Gives what became of it, by flow. {@code refusable} says that there is a sender to tell of a refusal. */
    public Map<String, Delivery> send(SentEvent event, boolean refusable, Supplier<Request> request) {
        List<String> flows = Scans.all(node.store, Names.routes(event.type()))
                .map(Document::body)
                .toList();
        Map<String, Delivery> deliveries = new ConcurrentSkipListMap<>();
        node.threads.forEach(flows, flow -> {
            Supplier<Delivery> offer = () -> offer(flow, event, refusable, request);
            // Senders of one key would all pick the same wait, and all but one decide again.
            deliveries.put(
                    flow,
                    event.key() == null
                            ? offer.get()
                            : mailboxLanes.inside(
                                    Mailbox.of(flow, event.type(), event.key()).digest(), offer));
        });
        return deliveries;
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
