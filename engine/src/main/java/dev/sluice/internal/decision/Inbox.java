package dev.sluice.internal.decision;

import dev.sluice.internal.json.Json;
import dev.sluice.internal.state.KeptEvent;
import dev.sluice.internal.state.Mailbox;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.state.SentEvent;
import dev.sluice.internal.state.Subscription;
import dev.sluice.internal.store.Document;
import dev.sluice.internal.store.DocumentKey;
import dev.sluice.internal.store.Fence;
import dev.sluice.internal.store.Guard;
import dev.sluice.internal.store.Read;
import dev.sluice.internal.store.UnitOfWork;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The events that came before their wait: those in the flow's mailboxes, and those sent to the instance. */
final class Inbox {
    /** Kept events can be large, and a wait mostly takes the first. */
    private static final int PAGE = 16;

    private static final GivenEvents NONE_GIVEN = new GivenEvents();

    private record Match(
            Subscription subscription, Document document, String previousId, KeptEvent kept, boolean sentToInstance) {}

    private final InstanceEdit edit;
    private final Map<String, Match> taken = new LinkedHashMap<>();
    private GivenEvents givenToOthers = NONE_GIVEN;

    Inbox(InstanceEdit edit) {
        this.edit = edit;
    }

    /** Makes the unit fail if the other side has written the mailbox since it was read, and theirs if this one is first. */
    static void fence(Facts facts, UnitOfWork.Builder unit, Mailbox mailbox, Fence.Side side) {
        Fence.Side other = side == Fence.Side.SENDER ? Fence.Side.WAITER : Fence.Side.SENDER;
        Fence seen = facts.get(new Read.FenceOf(mailbox.stripe()));
        unit.guard(new Guard.FenceCount(mailbox.stripe(), other, seen.count(other)))
                .raise(mailbox.stripe(), side);
    }

    /** The id that puts a kept event in its place: by time, and within a millisecond by a count that its senders raise. */
    static DocumentKey placeIn(DocumentKey inbox, Facts facts, long count) {
        return Names.within(inbox, Names.ordered(facts.now()) + Names.ordered(count) + facts.uniqueId());
    }

    /** Keeps an event for this instance until it ends. */
    void keep(SentEvent event) {
        edit.relyOnWholeInstance();
        edit.keptEventsDelta++;
        edit.history.add(
                "event.kept",
                null,
                "id",
                event.id(),
                "type",
                event.type(),
                "key",
                event.key(),
                "by",
                edit.facts.author());
        DocumentKey key = placeIn(
                Names.instanceInbox(edit.id(), event.type()),
                edit.facts,
                edit.before.head().revision());
        edit.unit.put(new Document(
                key, 1, null, Json.write(new KeptEvent(edit.flow.key(), event, edit.now, Long.MAX_VALUE))));
    }

    /** Hands the visit the kept events that it waits for, oldest first, until it ends or there are none. */
    void takeKept(OpenVisit open) {
        if (open.visit.subscriptions.isEmpty()) {
            return;
        }
        // An event sent to the instance meanwhile would find no wait yet.
        edit.relyOnWholeInstance();
        edit.facts.require(firstReads(open.visit.subscriptions));
        Map<Subscription, Match> matches = new LinkedHashMap<>();
        open.visit.subscriptions.forEach(
                subscription -> oldestFor(open, subscription).ifPresent(match -> matches.put(subscription, match)));
        while (!open.ended && !matches.isEmpty()) {
            Match oldest = Collections.min(
                    matches.values(),
                    Comparator.comparingLong(match -> match.kept().acceptedAt()));
            if (!taken.containsKey(oldest.document().id())) {
                if (!Subscriptions.deliver(
                        edit, open, oldest.subscription(), oldest.kept().event())) {
                    return;
                }
                taken.put(oldest.document().id(), oldest);
                edit.unit.consume(oldest.document());
                edit.keptEventsDelta -= oldest.sentToInstance() ? 1 : 0;
            }
            matches.remove(oldest.subscription());
            if (!open.ended && open.visit.subscriptions.contains(oldest.subscription())) {
                oldestFor(open, oldest.subscription()).ifPresent(match -> matches.put(match.subscription(), match));
            }
        }
    }

    void passOver(GivenEvents given) {
        givenToOthers = given;
    }

    void addTakenTo(GivenEvents given) {
        taken.values().stream()
                .filter(match -> !match.sentToInstance())
                .forEach(match -> given.add(match.document().id(), match.previousId()));
    }

    private List<Read<?>> firstReads(List<Subscription> subscriptions) {
        List<Read<?>> reads = new ArrayList<>();
        for (Subscription subscription : subscriptions) {
            if (subscription.key() != null) {
                Mailbox mailbox = Mailbox.of(edit.flow.key(), subscription.type(), subscription.key());
                reads.add(new Read.FenceOf(mailbox.stripe()));
                reads.add(new Read.Scan(mailbox.inbox(), beforeFirst(mailbox.inbox(), subscription), PAGE));
            }
        }
        return reads;
    }

    private Optional<Match> oldestFor(OpenVisit open, Subscription subscription) {
        Optional<Match> byKey = subscription.key() == null
                ? Optional.empty()
                : oldestIn(
                        open,
                        Mailbox.of(edit.flow.key(), subscription.type(), subscription.key())
                                .inbox(),
                        subscription,
                        false);
        Optional<Match> direct = edit.before.head().keptEvents() == 0
                ? Optional.empty()
                : oldestIn(open, Names.instanceInbox(edit.id(), subscription.type()), subscription, true);
        return Stream.concat(direct.stream(), byKey.stream())
                .min(Comparator.comparingLong(match -> match.kept().acceptedAt()));
    }

    private Optional<Match> oldestIn(
            OpenVisit open, DocumentKey inbox, Subscription subscription, boolean sentToInstance) {
        String after = beforeFirst(inbox, subscription);
        while (true) {
            List<Document> page = edit.facts.get(new Read.Scan(inbox, after, PAGE));
            for (Document document : page) {
                boolean isGone = taken.containsKey(document.id()) || givenToOthers.contains(document.id());
                KeptEvent kept = isGone ? null : KeptEvent.of(document);
                if (kept != null
                        && kept.liveUntil() > edit.flow.runningTime(edit.now)
                        && subscription.takes(kept.event())
                        && !Subscriptions.needsKey(edit, open, subscription, kept.event())) {
                    return Optional.of(new Match(subscription, document, after, kept, sentToInstance));
                }
                after = document.id();
            }
            if (page.size() < PAGE) {
                return Optional.empty();
            }
            after = givenToOthers.endOfRun(after);
        }
    }

    private static String beforeFirst(DocumentKey inbox, Subscription subscription) {
        return inbox.id() + Names.ordered(subscription.notBefore());
    }
}
