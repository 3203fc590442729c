package dev.sluice.internal.runtime.chore;

import dev.sluice.SluiceException;
import dev.sluice.internal.decision.Outcome;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.deferred.DeferredDecisions;
import dev.sluice.internal.event.EventDecisions.Delivery;
import dev.sluice.internal.lookup.Scans;
import dev.sluice.internal.runtime.commit.Decider;
import dev.sluice.internal.runtime.commit.Request;
import dev.sluice.internal.runtime.handler.Cancellations;
import dev.sluice.internal.runtime.observe.Traces;
import dev.sluice.internal.runtime.support.Lanes;
import dev.sluice.internal.runtime.support.NodeBase;
import dev.sluice.internal.runtime.support.Room;
import dev.sluice.internal.runtime.throttle.Permits;
import dev.sluice.internal.state.Chore;
import dev.sluice.internal.state.Deferred;
import dev.sluice.internal.step.ChoreContext;
import dev.sluice.internal.store.instance.VariableDelta;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Skim;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries out the requests of applications' transactions. Each transaction has a chore that does its own in order. Anyone
 * who needs one done sooner may do it too, since only one unit can delete it.
 */
public final class DeferredRequests {
    private static final Logger LOG = LoggerFactory.getLogger(DeferredRequests.class);

    private static final int AT_ONCE = Skim.MOST_FEW;

    private final NodeBase node;
    private final Decider decider;
    private final EventRouter events;
    private final Cancellations cancellations;
    private final Permits permits;
    private final Lanes lines;

    public DeferredRequests(
            NodeBase node, Decider decider, EventRouter events, Cancellations cancellations, Permits permits) {
        this.permits = permits;
        this.cancellations = cancellations;
        this.node = node;
        this.decider = decider;
        this.events = events;
        this.lines = new Lanes(node.threads::newLock);
    }

    /** Starts the instance now, if a committed transaction has asked for it. */
    public void startIfPending(String instanceId) {
        new Run().follow(Deferred.startsOf(instanceId), null);
    }

    /** Completes the task now, if a committed transaction has asked for that. */
    public void completeIfPending(String taskId) {
        new Run().follow(Deferred.completionsOf(taskId), null);
    }

    /** Carries out a failed request, or throws why not. Gives false if there is none. */
    public boolean retry(DocumentKey key) {
        return withRequest(key, request -> carryOut(key, request));
    }

    boolean advance(ChoreContext chore, Chore.CarryOut body) {
        new Run().carryOutUpTo(body.transaction(), null);
        return chore.finish();
    }

    /** One transaction's requests, and the earlier ones of others that they need. */
    private final class Run {
        private final Set<String> underWay = new HashSet<>();

        void carryOutUpTo(String transaction, @Nullable String last) {
            // Transactions that overlapped can each have a request before one of the other's. They have no order.
            if (!underWay.add(transaction)) {
                return;
            }
            DocumentKey prefix = Deferred.pendingOf(transaction);
            List<Document> some;
            do {
                some = node.store.skimDocuments(prefix.shelf(), prefix.id(), null, AT_ONCE, Skim.MANY);
                for (Document pending : some) {
                    if (last != null && pending.id().compareTo(prefix.id() + last) > 0) {
                        some = List.of();
                        break;
                    }
                    takeInTurn(pending);
                }
            } while (some.size() == AT_ONCE);
            underWay.remove(transaction);
        }

        /** Carries out the pending requests about a subject, or those from before the one with that id. */
        void follow(DocumentKey subject, @Nullable String before) {
            Scans.all(node.store, subject)
                    .map(Deferred.Mention::of)
                    .takeWhile(mention -> before == null || mention.request().compareTo(before) < 0)
                    .forEach(mention -> carryOutUpTo(mention.transaction(), mention.request()));
        }

        private void takeInTurn(Document pending) {
            Optional<Needs> found = pending.isWhole()
                    ? Optional.of(Needs.of(pending))
                    : node.store.findDocument(pending.key()).map(Needs::of);
            found.ifPresent(needs -> {
                Supplier<Boolean> take = () -> {
                    needs.start().ifPresent(subject -> follow(subject, null));
                    needs.line().ifPresent(subject -> follow(subject, needs.id()));
                    return pending.isWhole()
                            ? takeOrFail(pending.key(), Deferred.of(pending))
                            : withRequest(pending.key(), request -> takeOrFail(pending.key(), request));
                };
                // Those in one line would all do the first. Only the outermost takes a lane, so none is held while
                // waiting for one.
                if (needs.line().isPresent() && underWay.size() == 1) {
                    lines.inside(needs.line().get().id(), take);
                } else {
                    var unused = take.get();
                }
            });
        }
    }

    /** What must come before a request, without its data. */
    private record Needs(String id, Optional<DocumentKey> start, Optional<DocumentKey> line) {
        static Needs of(Document pending) {
            Deferred request = Deferred.of(pending);
            return new Needs(
                    request.id(),
                    request.wish() instanceof Deferred.SendTo to
                            ? Optional.of(Deferred.startsOf(to.instanceId()))
                            : Optional.empty(),
                    request.line());
        }
    }

    private boolean withRequest(DocumentKey key, Predicate<Deferred> work) {
        try (Room.Hold hold = node.rooms.batches.hold()) {
            return hold.fit(
                            "",
                            () -> node.store.findDocument(key),
                            found -> found.map(Document::bytes).orElse(0L))
                    .map(Deferred::of)
                    .filter(work)
                    .isPresent();
        }
    }

    private boolean takeOrFail(DocumentKey key, Deferred request) {
        try {
            return carryOut(key, request);
        } catch (RuntimeException e) {
            if (e instanceof SluiceException refusal && refusal.code() == SluiceException.Code.UNAVAILABLE) {
                throw e;
            }
            if (request.wish() instanceof Deferred.Complete complete && complete.token() != null) {
                // The worker's work was done all the same, which an undo and a throttle must hear.
                cancellations.recordLate(
                        complete.taskId(),
                        complete.token(),
                        new Outcome.Success(complete.variables(), VariableDelta.NONE));
                permits.releaseLate(complete.taskId(), complete.token());
            }
            String message = e instanceof SluiceException ? String.valueOf(e.getMessage()) : "The engine failed: " + e;
            if (decider.decide(Request.ofEngine(), facts -> DeferredDecisions.fail(facts, key, request, message))) {
                // The message may hold users' data.
                LOG.warn(
                        "Request {} of a committed transaction could not be carried out in flow {}, and is kept among"
                                + " the failed requests",
                        request.id(),
                        request.flow());
                LOG.debug("It failed with", e);
            }
            return false;
        }
    }

    /** Nothing runs inline: two nodes may be deciding the same request, and a handler would hold up those behind it. */
    private boolean carryOut(DocumentKey key, Deferred request) {
        Supplier<Request> asCaller = () -> Request.by(request.by()).inlineOnlyIf(false);
        return Traces.within(request.trace(), () -> {
            if (request.wish() instanceof Deferred.Send send
                    && node.store.findDocument(key).isPresent()) {
                Collection<Delivery> deliveries = events.send(send.event(), send.sender(), false, asCaller)
                        .values();
                if (send.wasWanted() && deliveries.stream().allMatch(Delivery.UNWANTED::equals)) {
                    throw Rejections.stale(
                            "No flow takes the event any more: the business key of its trigger has been taken, or the"
                                    + " flow has changed");
                }
            }
            return decider.decide(asCaller.get(), facts -> DeferredDecisions.carryOut(facts, key, request));
        });
    }
}
