package dev.sluice.internal.api.instance;

import dev.sluice.HistoryEvent;
import dev.sluice.Instance;
import dev.sluice.InstanceQuery;
import dev.sluice.Instances;
import dev.sluice.NewInstance;
import dev.sluice.Page;
import dev.sluice.SluiceException;
import dev.sluice.VariableChange;
import dev.sluice.internal.api.request.Caller;
import dev.sluice.internal.api.request.Conditions;
import dev.sluice.internal.api.request.LargePages;
import dev.sluice.internal.api.request.Pages;
import dev.sluice.internal.decision.Bounds;
import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.decision.StartRequest;
import dev.sluice.internal.operation.InstanceDecisions;
import dev.sluice.internal.operation.RepairDecisions;
import dev.sluice.internal.operation.StartDecisions;
import dev.sluice.internal.operation.VariableDecisions;
import dev.sluice.internal.runtime.repair.Deletion;
import dev.sluice.internal.runtime.repair.Restarts;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.instance.VariableDelta;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@link Instances} on a node. */
public final class InstancesApi implements Instances {
    /** A caller's clock may be a little ahead of the store's. */
    private static final long CLOCK_MARGIN_MILLIS = 60_000;

    private final Caller caller;

    public InstancesApi(Caller caller) {
        this.caller = caller;
    }

    @Override
    public Started start(NewInstance wanted) {
        StartRequest request = checked(wanted);
        Optional<UnitOfWork> created = caller.decide(facts -> {
            if (wanted.isByHand()) {
                StartDecisions.requireFormToFit(facts, request);
            }
            return StartDecisions.start(facts, request);
        });
        return new Started(
                created.map(new InstanceViews(caller)::created).orElseGet(() -> get(request.id())),
                created.isPresent());
    }

    public StartRequest checked(NewInstance wanted) {
        Bounds bounds = caller.bounds();
        String id = wanted.id() == null ? caller.node().ids.next() : checkedId(wanted.id());
        String businessKey = wanted.businessKey() == null ? null : bounds.name("business key", wanted.businessKey());
        return new StartRequest(
                caller.flow(wanted.flow()),
                id,
                wanted.id() != null,
                businessKey,
                bounds.variables(wanted.variables()),
                null,
                originOf(wanted));
    }

    @Override
    public Instance get(String id) {
        InstanceViews views = new InstanceViews(caller);
        return caller.onceStarted(
                        id,
                        () -> caller.answer(
                                () -> caller.store()
                                        .findSnapshot(id)
                                        .filter(found ->
                                                caller.reaches(found.row().flow()))
                                        .map(found -> views.show(views.withRestarts(List.of(found))
                                                .getFirst()))
                                        .orElseThrow(() -> Rejections.noInstance(id)),
                                LargePages.Shown::bytes))
                .item();
    }

    @Override
    public Instance await(String id, Duration atMost) {
        return await(id, atMost, () -> false);
    }

    public Instance await(String id, Duration atMost, BooleanSupplier isAbandoned) {
        if (atMost.isNegative()) {
            throw Rejections.badRequest("The time to wait cannot be negative, as " + atMost + " is");
        }
        if (caller.hold() != null) {
            // What it has been answered so far will not be sent.
            caller.hold().release();
        }
        caller.onceStarted(id, () -> rowOf(id));
        try {
            caller.node().endings.await(id, atMost, isAbandoned);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SluiceException(
                    SluiceException.Code.UNAVAILABLE,
                    "The wait for instance " + Rejections.quote(id) + " was interrupted",
                    e);
        }
        if (caller.node().endings.isClosed()) {
            throw new SluiceException(SluiceException.Code.UNAVAILABLE, "The node has been closed");
        }
        return get(id);
    }

    @Override
    public InstanceQuery query() {
        return new InstanceSearch(caller);
    }

    @Override
    public List<HistoryEvent> history(String id) {
        return Pages.all((limit, cursor) -> history(id, limit, cursor));
    }

    @Override
    public Page<HistoryEvent> history(String id, int limit, @Nullable String cursor) {
        return new HistoryPages(caller, caller.onceStarted(id, () -> rowOf(id))).read(limit, cursor);
    }

    @Override
    public Instance changeVariables(String id, Map<String, ? extends @Nullable Object> set, Collection<String> unset) {
        return changeVariables(id, VariableChange.of(set, unset));
    }

    @Override
    public Instance changeVariables(String id, VariableChange change) {
        VariableDecisions.Request request = checked(change);
        return change(id, (facts, known) -> VariableDecisions.change(facts, known, request));
    }

    @Override
    public Instance pause(String id) {
        return change(id, InstanceDecisions::pause);
    }

    @Override
    public Instance resume(String id) {
        return change(id, InstanceDecisions::resume);
    }

    @Override
    public Instance cancel(String id) {
        return change(id, InstanceDecisions::cancel);
    }

    @Override
    public Instance cancelAndUndo(String id) {
        return change(id, (facts, known) -> InstanceDecisions.cancelAndUndo(facts, known, null));
    }

    @Override
    public Instance move(
            String id, @Nullable String from, String to, Map<String, ? extends @Nullable Object> variables) {
        Map<String, String> texts = caller.bounds().variables(variables);
        return change(
                id,
                (facts, known) ->
                        RepairDecisions.onLive(facts, known, edit -> RepairDecisions.move(edit, from, to, texts)));
    }

    @Override
    public Instance skip(String id, @Nullable String step, Map<String, ? extends @Nullable Object> variables) {
        Map<String, String> texts = caller.bounds().variables(variables);
        return change(
                id,
                (facts, known) ->
                        RepairDecisions.onLive(facts, known, edit -> RepairDecisions.skip(edit, step, texts)));
    }

    @Override
    public Instance restart(String id, @Nullable String at) {
        Function<Facts, UnitOfWork> restart =
                new Restarts(caller.node(), caller.node().catalog).of(caller.onceStarted(id, () -> rowOf(id)), at);
        return new InstanceViews(caller)
                .created(caller.decide(restart.andThen(unit -> new Decision.Commit<>(unit, unit))));
    }

    @Override
    public void delete(String id) {
        caller.onceStarted(id, () -> {
            new Deletion(caller.node(), caller.node().catalog, caller.node().decider, caller.author()).delete(id);
            return true;
        });
    }

    @Override
    public Instance moveTimer(String id, String timerId, Instant dueAt) {
        return move(id, timerId, null, dueAt);
    }

    @Override
    public Instance moveTimer(String id, String timerId, Instant from, Instant dueAt) {
        return move(id, timerId, Conditions.millis(from), dueAt);
    }

    VariableDecisions.Request checked(VariableChange change) {
        return new VariableDecisions.Request(
                checked(change.set(), change.unset()),
                checked(change.expected(), change.expectedUnset()),
                change.recomputesWaits());
    }

    private StartRequest.Origin originOf(NewInstance wanted) {
        Long since = wanted.since() == null ? null : Conditions.millis(wanted.since());
        if (since != null && (since <= 0 || since > caller.node().now() + CLOCK_MARGIN_MILLIS)) {
            throw Rejections.badRequest(
                    "An instance cannot have waited since " + wanted.since() + ", which must lie between 1970 and now");
        }
        return new StartRequest.Origin(
                wanted.at(),
                since == null ? null : Math.min(since, caller.node().now()),
                null);
    }

    private VariableDelta checked(Map<String, @Nullable Object> set, Set<String> unset) {
        for (String name : unset) {
            if (set.containsKey(caller.bounds().name("variable name", name))) {
                throw Rejections.badRequest("The variable " + Rejections.quote(name) + " is both set and unset");
            }
        }
        return new VariableDelta(caller.bounds().variables(set), Set.copyOf(unset));
    }

    private Instance move(String id, String timerId, @Nullable Long from, Instant dueAt) {
        long due = Conditions.millis(dueAt);
        if (due > caller.bounds().latestDue()) {
            throw Rejections.badRequest("The time " + dueAt + " is past the limit DUE_YEAR");
        }
        return change(id, (facts, known) -> InstanceDecisions.moveTimer(facts, known, timerId, from, due));
    }

    private Instance change(String id, BiFunction<Facts, String, Decision<Boolean>> decision) {
        caller.onceStarted(id, () -> caller.decide(facts -> decision.apply(facts, id)));
        return get(id);
    }

    /** Live first, so that one that finishes meanwhile is not missed. */
    private InstanceRow rowOf(String id) {
        return caller.store()
                .findHead(InstanceTable.LIVE, id)
                .or(() -> caller.store().findHead(InstanceTable.FINISHED, id))
                .orElseThrow(() -> Rejections.noInstance(id));
    }

    /** Ids go into logs, and share the outbox with streams that begin with a control character. */
    private String checkedId(String id) {
        if (caller.bounds().name("instance id", id).chars().anyMatch(Character::isISOControl)) {
            throw Rejections.badRequest("The instance id " + Rejections.quote(id) + " holds a control character");
        }
        return id;
    }

    /** The ids of the flow's latest instances that meet the query's conditions. */
    public static List<String> latestIds(InstanceQuery query, String flow, int limit) {
        if (!(query instanceof InstanceSearch search)) {
            throw Rejections.badRequest("The query must be one that instances().query() gave");
        }
        return search.latestIds(flow, limit);
    }
}
