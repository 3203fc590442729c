package dev.sluice.acceptance.simulation;

import static dev.sluice.acceptance.simulation.Promise.EVENTS;

import dev.sluice.acceptance.simulation.Snapshot.Stay;
import dev.sluice.internal.state.KeptEvent;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.state.SentEvent;
import dev.sluice.internal.state.Subscription;
import dev.sluice.internal.store.commit.Changes;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Shelf;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Accounts for every event but broadcasts, in every flow: it arrives once, and is used once, kept until it expires, or dropped. */
final class EventCheck {
    private record InFlow(String flow, String eventId) {}

    private record Kept(DocumentKey key, KeptEvent stored) {
        InFlow inFlow() {
            return new InFlow(stored.flow(), stored.event().id());
        }

        boolean isForOneInstance() {
            return key.id().startsWith("instance/");
        }

        boolean isFor(Snapshot instance) {
            return instance.flow().equals(stored.flow())
                    && (!isForOneInstance()
                            || key.id()
                                    .startsWith(
                                            Names.instanceInbox(instance.id()).id()));
        }
    }

    private final World world;
    private final Checker checker;
    private final Set<InFlow> arrived = new HashSet<>();
    private final Map<InFlow, Kept> kept = new LinkedHashMap<>();
    private final Set<InFlow> everKept = new HashSet<>();
    private final List<InFlow> emitted = new ArrayList<>();

    EventCheck(World world, Checker checker) {
        this.world = world;
        this.checker = checker;
    }

    List<String> flowsThatMustTake(String type, String key) {
        return checker.flows().stream()
                .filter(flow -> key != null && flow.awaits(type))
                .map(flow -> flow.key)
                .toList();
    }

    boolean wasKept(String flow, String eventId) {
        return everKept.contains(new InFlow(flow, eventId));
    }

    void requireArrived(String flow, String eventId) {
        EVENTS.require(
                arrived.contains(new InFlow(flow, eventId)),
                "the event %s was accepted, and flow %s has no trace of it",
                eventId,
                flow);
    }

    void requireEmittedToHaveArrived() {
        emitted.forEach(event -> requireArrived(event.flow(), event.eventId()));
    }

    void apply(String flow, Transition.Entry event) {
        if (event.is("event.dropped") && checker.broadcasts.isBroadcast(event.text("id"))) {
            checker.broadcasts.dropped(flow, event.text("id"));
        } else if (event.is("event.dropped")) {
            arrive(new InFlow(flow, event.text("id")));
        }
    }

    void check(Changes changes, List<Transition> transitions) {
        transitions.forEach(transition -> transition.history().forEach(entry -> account(transition.flow().key, entry)));
        for (Document document : changes.rows().putDocuments()) {
            if (document.key().shelf() == Shelf.INBOX && document.revision() == 1) {
                Kept event = new Kept(document.key(), KeptEvent.of(document));
                arrive(event.inFlow());
                kept.put(event.inFlow(), event);
                everKept.add(event.inFlow());
                world.totals.count("events kept for a wait");
                checker.live().forEach(instance -> requireNoWait(event, instance));
            }
        }
        if (!changes.rows().deletedDocuments().isEmpty()
                || !changes.rows().deletedPrefixes().isEmpty()) {
            kept.values().removeIf(event -> wasRemoved(event, transitions));
        }
        transitions.forEach(transition -> kept.values().forEach(event -> requireNoWait(event, transition.after())));
    }

    private void account(String flow, Transition.Entry entry) {
        if (checker.broadcasts.isBroadcast(
                entry.data().path("trigger").path("event").asText(entry.text("id")))) {
            return;
        }
        if (entry.is("event.received")) {
            InFlow event = new InFlow(flow, entry.text("id"));
            Kept taken = kept.remove(event);
            if (taken == null) {
                arrive(event);
            } else {
                EVENTS.require(world.store.findDocument(taken.key()).isEmpty(), "%s is used, and still kept", event);
                world.totals.count("kept events taken by a wait");
            }
        } else if (entry.is("instance.started") && entry.data().path("trigger").has("event")) {
            arrive(new InFlow(flow, entry.data().path("trigger").path("event").asText()));
        } else if (entry.is("event.emitted")) {
            flowsThatMustTake(entry.text("type"), entry.data().path("key").textValue())
                    .forEach(to -> emitted.add(new InFlow(to, entry.text("id"))));
        }
    }

    private void arrive(InFlow event) {
        EVENTS.require(arrived.add(event), "%s is taken a second time", event);
    }

    private boolean wasRemoved(Kept event, List<Transition> transitions) {
        if (world.store.findDocument(event.key()).isPresent()) {
            return false;
        }
        boolean rightly = event.isForOneInstance()
                ? transitions.stream()
                        .anyMatch(transition -> !transition.after().isLive() && event.isFor(transition.after()))
                : hasExpired(event);
        EVENTS.require(rightly, "%s is removed before its time", event.stored());
        return true;
    }

    private boolean hasExpired(Kept event) {
        return event.stored().liveUntil() <= checker.flow(event.stored().flow()).runningTime(world.now());
    }

    private void requireNoWait(Kept event, Snapshot instance) {
        SentEvent sent = event.stored().event();
        for (Stay stay : instance.stays()) {
            for (Subscription wait : stay.visit().subscriptions) {
                boolean keyFits = Objects.equals(wait.key(), sent.key())
                        || (event.isForOneInstance()
                                && (wait.key() == null || (sent.key() == null && !wait.oneOfList())));
                if (keyFits
                        && wait.type().equals(sent.type())
                        && wait.notBefore() <= event.stored().acceptedAt()
                        && event.isFor(instance)) {
                    EVENTS.require(
                            hasExpired(event),
                            "%s is kept while %s waits for it at %s",
                            sent,
                            instance.id(),
                            stay.step());
                }
            }
        }
    }
}
