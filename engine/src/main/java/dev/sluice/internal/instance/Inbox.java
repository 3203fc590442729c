package dev.sluice.internal.instance;

import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.decision.GivenEvents;
import dev.sluice.internal.decision.UsableEvents;
import dev.sluice.internal.history.InstanceEntry;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.state.KeptEvent;
import dev.sluice.internal.state.Mailbox;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.state.SentEvent;
import dev.sluice.internal.state.Subscription;
import dev.sluice.internal.state.TimerState;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Fence;
import dev.sluice.internal.store.row.StoreFormat;
import dev.sluice.internal.store.row.StoredRow;
import dev.sluice.internal.store.unit.Guard;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The events that came before their wait: those in the flow's mailboxes, and those sent to the instance. */
public final class Inbox {
    /** A wait mostly takes the first. Each further page is twice as long, as the decision is made again for it. */
    private static final int FIRST_PAGE = 16;

    private static final int LONGEST_PAGE = 1_024;

    /** Past this many, the visit is {@link Visit#behind} and takes the rest in later commits. */
    private static final int MOST_SIDE_PATHS = 100;

    private static final int MOST_GATHERED_CHARS = 256 << 10;

    private static final GivenEvents NONE_GIVEN = new GivenEvents();

    private record Match(
            Subscription subscription,
            Document document,
            String previousId,
            KeptEvent kept,
            boolean sentToInstance,
            int turn) {}

    private final InstanceEdit edit;
    private final Map<String, Match> taken = new LinkedHashMap<>();
    private final Map<String, KeptEvent> parsed = new HashMap<>();
    private final Map<String, UsableEvents> sievesByWait = new HashMap<>();
    private int matched;
    private int sidePaths;
    private GivenEvents givenToOthers = NONE_GIVEN;
    private @Nullable Consumer<OpenVisit> fromHistory;

    Inbox(InstanceEdit edit) {
        this.edit = edit;
    }

    /** Makes the unit fail if the other side has written the mailbox since it was read, and theirs if this one is first. */
    public static void fence(Facts facts, UnitOfWork.Builder unit, Mailbox mailbox, Fence.Side side) {
        Fence.Side other = side == Fence.Side.SENDER ? Fence.Side.WAITER : Fence.Side.SENDER;
        Fence seen = facts.get(new Read.FenceOf(mailbox.stripe()));
        unit.guard(new Guard.FenceCount(mailbox.stripe(), other, seen.count(other)))
                .raise(mailbox.stripe(), side);
    }

    /** The id that puts a kept event in its place: by time, and within a millisecond by a count that its senders raise. */
    public static DocumentKey placeIn(DocumentKey inbox, Facts facts, long count) {
        return Names.within(inbox, Names.ordered(facts.now()) + Names.ordered(count) + facts.uniqueId());
    }

    /** Keeps an event for this instance until it ends. */
    public void keep(SentEvent event) {
        edit.relyOnWholeInstance();
        edit.countKeptEvents(1);
        edit.history()
                .add(
                        new InstanceEntry.EventKept(event.id(), event.type(), event.key()),
                        edit.facts().author());
        DocumentKey key = placeIn(
                Names.instanceInbox(edit.id(), event.type()),
                edit.facts(),
                edit.before().head().revision());
        edit.unit()
                .put(new Document(
                        key, 1, null, Json.write(new KeptEvent(edit.flow().key(), event, edit.now(), Long.MAX_VALUE))));
    }

    /** Takes out an event that was kept for this instance. */
    public void withdraw(Document kept) {
        SentEvent event = KeptEvent.of(kept).event();
        edit.relyOnWholeInstance();
        edit.countKeptEvents(-1);
        edit.unit().consume(kept);
        edit.history()
                .add(
                        new InstanceEntry.EventWithdrawn(event.id(), event.type(), event.key()),
                        edit.facts().author());
    }

    /** For running an instance again: history then says what was kept for a visit, which gets it before its step begins. */
    public void replaceWith(Consumer<OpenVisit> handOver) {
        fromHistory = handOver;
    }

    /** Hands the visit the kept events that it waits for, oldest first, until it ends or there are none. */
    public void takeKept(OpenVisit open) {
        open.visit.behind = false;
        open.owesKeptEvents = false;
        if (open.visit.subscriptions.isEmpty()) {
            return;
        }
        if (fromHistory != null) {
            fromHistory.accept(open);
            return;
        }
        // An event sent to the instance meanwhile would find no wait yet.
        edit.relyOnWholeInstance();
        edit.facts().require(firstReads(open.visit.subscriptions));
        Queue<Match> matches = new PriorityQueue<>(
                Comparator.<Match>comparingLong(match -> match.kept().acceptedAt())
                        .thenComparingInt(Match::turn));
        open.visit.subscriptions.forEach(
                subscription -> oldestFor(open, subscription).ifPresent(matches::add));
        while (!open.isOver() && !matches.isEmpty()) {
            if (!taken.isEmpty()
                    && (sidePaths >= MOST_SIDE_PATHS || !edit.walk().hasRoomForData())
                    && edit.facts().mayStore(StoreFormat.V0_2)) {
                open.visit.behind = true;
                return;
            }
            Match oldest = matches.remove();
            if (open.visit.frame != null && !open.visit.subscriptions.contains(oldest.subscription())) {
                // An earlier one has interrupted the scope, whose other catches inside no longer wait.
                continue;
            }
            if (!taken.containsKey(oldest.document().id()) && !take(open, withThoseGathered(open, oldest, matches))) {
                return;
            }
            if (!open.ended && open.visit.subscriptions.contains(oldest.subscription())) {
                oldestFor(open, oldest.subscription()).ifPresent(matches::add);
            }
        }
    }

    /** The match, and those next in line whose data goes into the same variable. */
    private List<Match> withThoseGathered(OpenVisit open, Match first, Queue<Match> line) {
        List<Match> together = new ArrayList<>(List.of(first));
        Predicate<Match> isGathered = match -> Subscriptions.gathers(edit, open, match.subscription())
                && !match.kept().event().broadcast()
                && !match.kept().event().data().equals(StoredRow.UNREAD)
                && !taken.containsKey(match.document().id());
        long chars = first.kept().event().data().length();
        while (isGathered.test(first)
                && !line.isEmpty()
                && isGathered.test(line.element())
                && chars < MOST_GATHERED_CHARS) {
            together.add(line.remove());
            chars += together.getLast().kept().event().data().length();
        }
        return together;
    }

    /** Gives false if their data does not fit. */
    private boolean take(OpenVisit open, List<Match> together) {
        List<Subscriptions.Arrival> arrivals = new ArrayList<>();
        for (Match match : together) {
            Optional.of(match.kept().event())
                    .filter(brief -> !brief.data().equals(StoredRow.UNREAD))
                    .or(() -> edit.facts()
                            .get(new Read.One(match.document().key()))
                            .map(whole -> KeptEvent.of(whole).event()))
                    .ifPresent(event -> arrivals.add(new Subscriptions.Arrival(
                            match.subscription(),
                            match.sentToInstance() ? event.neverExpiring() : event,
                            match.kept().acceptedAt())));
        }
        if (!arrivals.isEmpty() && !Subscriptions.deliver(edit, open, arrivals)) {
            return false;
        }
        for (Match match : together) {
            // If another has taken it since the scan, this guard fails.
            edit.unit().consume(match.document());
            taken.put(match.document().id(), match);
            edit.countKeptEvents(match.sentToInstance() ? -1 : 0);
            sidePaths += match.subscription().catchId().equals(TimerState.OWN) ? 0 : 1;
        }
        return true;
    }

    public void passOver(GivenEvents given) {
        givenToOthers = given;
    }

    public void addTakenTo(GivenEvents given) {
        taken.values().stream()
                .filter(match -> !match.sentToInstance())
                .forEach(match -> given.add(match.document().id(), match.previousId()));
    }

    private List<Read<?>> firstReads(List<Subscription> subscriptions) {
        List<Read<?>> reads = new ArrayList<>();
        for (Subscription subscription : subscriptions) {
            if (subscription.key() != null) {
                Mailbox mailbox = Mailbox.of(edit.flow().key(), subscription.type(), subscription.key());
                reads.add(new Read.FenceOf(mailbox.stripe()));
                reads.add(new Read.Sift(
                        mailbox.inbox(), beforeFirst(mailbox.inbox(), subscription), FIRST_PAGE, unexpired()));
            }
        }
        return reads;
    }

    private Optional<Match> oldestFor(OpenVisit open, Subscription subscription) {
        Optional<Match> byKey = subscription.key() == null
                ? Optional.empty()
                : oldestIn(
                        open,
                        Mailbox.of(edit.flow().key(), subscription.type(), subscription.key())
                                .inbox(),
                        subscription,
                        false);
        Optional<Match> direct = edit.before().head().keptEvents() == 0
                ? Optional.empty()
                : oldestIn(open, Names.instanceInbox(edit.id(), subscription.type()), subscription, true);
        return Stream.concat(direct.stream(), byKey.stream())
                .min(Comparator.comparingLong(match -> match.kept().acceptedAt()));
    }

    private Optional<Match> oldestIn(
            OpenVisit open, DocumentKey inbox, Subscription subscription, boolean sentToInstance) {
        String after = beforeFirst(inbox, subscription);
        for (int length = FIRST_PAGE; ; length = Math.min(2 * length, LONGEST_PAGE)) {
            List<Document> page = edit.facts()
                    .get(new Read.Sift(
                            inbox, after, length, sentToInstance ? sentFor(open, subscription) : unexpired()));
            for (Document document : page) {
                boolean isGone = taken.containsKey(document.id()) || givenToOthers.contains(document.id());
                KeptEvent kept = isGone ? null : parsed.computeIfAbsent(document.id(), id -> KeptEvent.of(document));
                if (kept != null && subscription.takes(kept.event())) {
                    return Optional.of(new Match(subscription, document, after, kept, sentToInstance, matched++));
                }
                after = document.id();
            }
            if (page.isEmpty()) {
                return Optional.empty();
            }
            after = givenToOthers.endOfRun(after);
        }
    }

    private static String beforeFirst(DocumentKey inbox, Subscription subscription) {
        return inbox.id() + Names.ordered(subscription.notBefore());
    }

    private UsableEvents unexpired() {
        return UsableEvents.unexpired(edit.flow().runningTime(edit.now()));
    }

    private UsableEvents sentFor(OpenVisit open, Subscription subscription) {
        return subscription.key() == null
                ? unexpired()
                : sievesByWait.computeIfAbsent(open.id + "/" + subscription.catchId(), wait -> {
                    List<String> keys = open.visit.subscriptions.stream()
                            .filter(other -> other.catchId().equals(subscription.catchId()))
                            .map(Subscription::key)
                            .filter(Objects::nonNull)
                            .toList();
                    return UsableEvents.withKeys(keys, !Subscriptions.needsKeys(edit, open, subscription));
                });
    }
}
