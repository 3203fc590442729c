package dev.sluice.internal.event;

import dev.sluice.internal.decision.Bounds;
import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.decision.StartRequest;
import dev.sluice.internal.decision.Variables;
import dev.sluice.internal.expression.Evaluate;
import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.expression.Scope;
import dev.sluice.internal.flow.Action;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.flow.Trigger;
import dev.sluice.internal.history.FlowEntry;
import dev.sluice.internal.history.InstanceEntry;
import dev.sluice.internal.history.Recorded;
import dev.sluice.internal.instance.Inbox;
import dev.sluice.internal.instance.InstanceEdit;
import dev.sluice.internal.instance.Latecomers;
import dev.sluice.internal.instance.OpenVisit;
import dev.sluice.internal.instance.Subscriptions;
import dev.sluice.internal.instance.VisitParts;
import dev.sluice.internal.instance.VisitRows;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.operation.InstanceDecisions;
import dev.sluice.internal.operation.StartDecisions;
import dev.sluice.internal.rollout.UpToDate;
import dev.sluice.internal.state.Counters;
import dev.sluice.internal.state.FlowState;
import dev.sluice.internal.state.KeptEvent;
import dev.sluice.internal.state.Mailbox;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.state.SentEvent;
import dev.sluice.internal.state.Subscription;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Fence;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.unit.Guard;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What one flow, or one instance, does with an event. */
public final class EventDecisions {

    /** What became of an event. */
    public enum Delivery {
        TAKEN,
        KEPT,
        DROPPED,
        DUPLICATE,
        /** The flow is stopped, and its trigger says {@code dead-letter}. */
        REFUSED,
        UNWANTED,
        /** The wait that was found ended while it was being read: the event is to be offered again. */
        OVERTAKEN
    }

    private final Facts facts;
    private final SentEvent event;

    public EventDecisions(Facts facts, SentEvent event) {
        this.facts = facts;
        this.event = event;
    }

    /**
     * Offers the event to a flow: to its longest wait, or else its first matching trigger, or else its inbox.
     *
     * @param instanceId for the instance that it may start
     * @param refusable there is a sender who can be told of a refusal
     */
    public Decision<Delivery> offerTo(String flowKey, String instanceId, boolean refusable) {
        FlowState flow = facts.findFlow(flowKey).filter(FlowState::takesNewWork).orElse(null);
        if (flow == null) {
            return new Decision.Answer<>(Delivery.UNWANTED);
        }
        DocumentKey receipt = Names.eventReceipt(flowKey, "", event.source(), event.id());
        if (Receipts.isDuplicate(facts, event, receipt)) {
            return new Decision.Answer<>(Delivery.DUPLICATE);
        }
        Mailbox mailbox = event.key() != null && flow.awaitedEvents().contains(event.type())
                ? Mailbox.of(flowKey, event.type(), event.key())
                : null;
        if (mailbox != null) {
            Read.LongestWait longest = new Read.LongestWait(mailbox.queue());
            facts.require(List.of(new Read.FenceOf(mailbox.stripe()), longest));
            Optional<TaskRow> wait = facts.get(longest);
            if (wait.isPresent()) {
                return endWait(wait.get(), receipt);
            }
        }
        Consumer<UnitOfWork.Builder> accept = unit -> {
            Receipts.write(facts, event, unit, receipt);
            if (mailbox != null) {
                Inbox.fence(facts, unit, mailbox, Fence.Side.SENDER);
                Latecomers.remember(facts, unit, mailbox, event);
            }
        };
        return trigger(flow, firstMatch(flow, any -> true), instanceId, refusable, accept)
                .orElseGet(
                        () -> mailbox == null ? new Decision.Answer<>(Delivery.UNWANTED) : keep(flow, mailbox, accept));
    }

    /** Offers a broadcast to one trigger of a flow. */
    public Decision<Delivery> offerToTrigger(String flowKey, String triggerId, String instanceId, boolean refusable) {
        FlowState flow = facts.findFlow(flowKey).filter(FlowState::takesNewWork).orElse(null);
        if (flow == null) {
            return new Decision.Answer<>(Delivery.UNWANTED);
        }
        DocumentKey receipt = Names.triggerReceipt(flowKey, triggerId, event);
        if (Receipts.isDuplicate(facts, event, receipt)) {
            return new Decision.Answer<>(Delivery.DUPLICATE);
        }
        return trigger(
                        flow,
                        firstMatch(flow, triggerId::equals),
                        instanceId,
                        refusable,
                        unit -> Receipts.write(facts, event, unit, receipt))
                .orElse(new Decision.Answer<>(Delivery.UNWANTED));
    }

    public Decision<Delivery> sendTo(String instanceId) {
        InstanceRow row =
                InstanceDecisions.find(facts, instanceId).orElseThrow(() -> Rejections.noInstance(instanceId));
        DocumentKey receipt = Names.eventReceipt(row.flow(), instanceId, event.source(), event.id());
        if (Receipts.isDuplicate(facts, event, receipt)) {
            return new Decision.Answer<>(Delivery.DUPLICATE);
        }
        return UpToDate.change(facts, InstanceDecisions.requireLive(row), edit -> {
            Receipts.write(facts, event, edit.unit(), receipt);
            Optional<OpenVisit> longest = edit.visits().all().stream()
                    .filter(open ->
                            open.visit.subscriptions.stream().anyMatch(subscription -> subscription.takes(event)))
                    .min(Comparator.comparingLong(open -> open.visit.enteredAt));
            Optional<Subscription> awaited = longest.flatMap(open -> open.visit.subscriptions.stream()
                    .filter(subscription -> subscription.takes(event))
                    .findFirst());
            if (awaited.isPresent()
                    && event.key() == null
                    && Subscriptions.needsKeys(edit, longest.orElseThrow(), awaited.get())) {
                throw Rejections.badRequest("Step " + longest.orElseThrow().visit.step
                        + " waits for several keys, so the event needs one, such as "
                        + Rejections.quote(String.valueOf(awaited.get().key())));
            }
            return commitOrKeep(
                    edit,
                    awaited.isPresent()
                            && Subscriptions.deliver(
                                    edit, longest.orElseThrow(), awaited.get(), event.neverExpiring()));
        });
    }

    private Decision<Delivery> endWait(TaskRow wait, DocumentKey receipt) {
        Optional<InstanceRow> row = facts.get(new Read.LiveInstance(Objects.requireNonNull(wait.instanceId())));
        Optional<OpenVisit> open = facts.get(new Read.Task(VisitRows.visitIdOf(wait)))
                .map(task ->
                        VisitParts.openFor(facts, task, VisitRows.numberOf(wait), Objects.requireNonNull(event.key())));
        Optional<Subscription> awaited = open.stream()
                .flatMap(found -> found.visit.subscriptions.stream())
                .filter(subscription -> subscription.key() != null && subscription.takes(event))
                .findFirst();
        if (row.isEmpty() || awaited.isEmpty()) {
            return new Decision.Answer<>(Delivery.OVERTAKEN);
        }
        return UpToDate.change(facts, row.get(), edit -> {
            Receipts.write(facts, event, edit.unit(), receipt);
            OpenVisit waiting = edit.visits().take(open.orElseThrow());
            return commitOrKeep(edit, Subscriptions.deliver(edit, waiting, awaited.get(), event));
        });
    }

    private Decision<Delivery> commitOrKeep(InstanceEdit edit, boolean taken) {
        if (!taken) {
            edit.inbox().keep(event);
        }
        return edit.commit(taken ? Delivery.TAKEN : Delivery.KEPT);
    }

    private Optional<Decision<Delivery>> trigger(
            FlowState flow,
            @Nullable Match match,
            String instanceId,
            boolean refusable,
            Consumer<UnitOfWork.Builder> accept) {
        if (match == null || StartDecisions.isBusinessKeyTaken(facts, flow, match.businessKey())) {
            return Optional.empty();
        }
        Trigger.WhenStopped policy = flow.stopped() ? match.trigger().whenStopped() : Trigger.WhenStopped.HOLD;
        if (policy == Trigger.WhenStopped.DEAD_LETTER && refusable) {
            return Optional.of(new Decision.Answer<>(Delivery.REFUSED));
        }
        if (policy == Trigger.WhenStopped.DROP) {
            return Optional.of(drop(flow, accept));
        }
        StartRequest request = new StartRequest(
                flow.key(),
                idFor(flow, match.trigger().id(), instanceId),
                false,
                match.businessKey(),
                match.variables(),
                null);
        InstanceEdit edit = StartDecisions.create(
                facts,
                request,
                new InstanceEntry.Trigger(
                        event.id(), match.trigger().id(), null, match.trigger().start()),
                match.failure());
        accept.accept(edit.unit());
        return Optional.of(new Decision.Commit<>(StartDecisions.firstUnit(edit), Delivery.TAKEN));
    }

    /**
     * An inline step may run before the start is committed, and must get the same idempotency key when the event comes
     * again. Other flows keep the ids that sort by time, which cost an index less.
     */
    private String idFor(FlowState flow, String trigger, String madeUp) {
        if (!event.repeatable()
                || facts.definition(flow.key(), flow.version()).steps().values().stream()
                        .noneMatch(step -> step.action() instanceof Action.Task task && task.inline())) {
            return madeUp;
        }
        int earlier = 0;
        // A younger one is this very event's, committed since its receipt was looked for. That guard will fail.
        while (InstanceDecisions.find(facts, Names.instanceOfEvent(flow.key(), trigger, event, earlier))
                .filter(row -> row.startedAt() <= facts.now() - Receipts.MILLIS)
                .isPresent()) {
            earlier++;
        }
        return Names.instanceOfEvent(flow.key(), trigger, event, earlier);
    }

    /** A trigger whose expressions fail matches too: the instance keeps the data, and gets an incident. */
    private record Match(
            Trigger.OnEvent trigger,
            Map<String, String> variables,
            @Nullable String businessKey,
            @Nullable String failure) {}

    private @Nullable Match firstMatch(FlowState flow, Predicate<String> isOffered) {
        FlowDefinition definition = facts.definition(flow.key(), flow.version());
        Bounds bounds = new Bounds(facts.limits());
        for (Trigger candidate : definition.triggers()) {
            if (candidate instanceof Trigger.OnEvent trigger
                    && trigger.event().equals(event.type())
                    && isOffered.test(trigger.id())) {
                Map<String, String> variables = Subscriptions.variablesOf(bounds, null, Json.parse(event.data()));
                Scope scope = new Variables(variables, event.key(), bounds).scope(facts.now(), definition.zone());
                try {
                    if (trigger.when() == null || Evaluate.condition(trigger.when(), scope)) {
                        return new Match(
                                trigger,
                                variables,
                                trigger.businessKey() == null
                                        ? event.key()
                                        : Evaluate.key(trigger.businessKey(), scope),
                                null);
                    }
                } catch (ExpressionException e) {
                    return new Match(
                            trigger,
                            variables,
                            trigger.businessKey() == null ? event.key() : null,
                            "In the trigger " + trigger.id() + ", " + e.getMessage());
                }
            }
        }
        return null;
    }

    private Decision<Delivery> drop(FlowState flow, Consumer<UnitOfWork.Builder> accept) {
        Recorded dropped = new Recorded(new FlowEntry.EventDropped(event.id(), event.type(), event.key()), event.by());
        return new Decision.Commit<>(
                accepting(flow, accept)
                        .count(Counters.DROPPED_EVENTS, 1)
                        .record(Names.flowStream(flow.key()) + "/" + facts.uniqueId(), 1, dropped)
                        .build(),
                Delivery.DROPPED);
    }

    private Decision<Delivery> keep(FlowState flow, Mailbox mailbox, Consumer<UnitOfWork.Builder> accept) {
        KeptEvent kept =
                new KeptEvent(flow.key(), event, facts.now(), flow.runningTime(facts.now()) + event.timeToLiveMillis());
        DocumentKey key = Inbox.placeIn(
                mailbox.inbox(),
                facts,
                facts.get(new Read.FenceOf(mailbox.stripe())).sent());
        Document document = new Document(key, 1, facts.now() + event.timeToLiveMillis(), Json.write(kept));
        return new Decision.Commit<>(accepting(flow, accept).put(document).build(), Delivery.KEPT);
    }

    private UnitOfWork.Builder accepting(FlowState flow, Consumer<UnitOfWork.Builder> accept) {
        UnitOfWork.Builder unit =
                UnitOfWork.builder(flow.key(), facts.now()).guard(new Guard.Generation(flow.key(), flow.generation()));
        accept.accept(unit);
        return unit;
    }
}
