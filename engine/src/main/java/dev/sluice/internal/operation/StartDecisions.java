package dev.sluice.internal.operation;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Code;
import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.decision.StartRequest;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.flow.Reach;
import dev.sluice.internal.history.InstanceEntry;
import dev.sluice.internal.history.RawJson;
import dev.sluice.internal.instance.Detours;
import dev.sluice.internal.instance.Frames;
import dev.sluice.internal.instance.InstanceEdit;
import dev.sluice.internal.instance.OpenVisit;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.json.Unparsed;
import dev.sluice.internal.state.FlowState;
import dev.sluice.internal.state.InstanceBody;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.state.Route;
import dev.sluice.internal.state.Times;
import dev.sluice.internal.store.instance.InstanceHead;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceStatus;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.StoreFormat;
import dev.sluice.internal.store.unit.Guard;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Creating instances. */
public final class StartDecisions {
    /** How long the id of a child that never began, or was erased, stays taken: far past any round under way. */
    private static final long RESERVED_MILLIS = Duration.ofDays(7).toMillis();

    private StartDecisions() {}

    /** Gives the unit that creates the instance, or nothing if the flow has used the id before. */
    public static Decision<Optional<UnitOfWork>> start(Facts facts, StartRequest request) {
        return start(facts, request, request.parent() != null);
    }

    /** If it {@code wasAccepted} earlier, a stopped flow holds the instance at its start and does not refuse it. */
    public static Decision<Optional<UnitOfWork>> start(Facts facts, StartRequest request, boolean wasAccepted) {
        FlowState flow = facts.flow(request.flow());
        if (request.idWasChosen() && isInUse(facts, flow, request)) {
            return new Decision.Answer<>(Optional.empty());
        }
        UnitOfWork unit = firstUnit(admit(facts, request, wasAccepted));
        return new Decision.Commit<>(unit, Optional.of(unit));
    }

    /** Begins the instance, unless its flow's state or its business key forbids it. */
    static InstanceEdit admit(Facts facts, StartRequest request, boolean wasAccepted) {
        FlowState flow = facts.flow(request.flow());
        if (flow.stopped() && !wasAccepted) {
            throw new SluiceException(
                    Code.FLOW_STOPPED, "Flow " + flow.key() + " is stopped, so no instance can be started");
        }
        if (isBusinessKeyTaken(facts, flow, request.businessKey())) {
            throw Rejections.businessKeyTaken(flow.key(), String.valueOf(request.businessKey()));
        }
        return create(facts, request, null, null);
    }

    /** Refuses variables that do not fit the form of the flow's current version. */
    public static void requireFormToFit(Facts facts, StartRequest request) {
        Optional.ofNullable(facts.definition(
                                request.flow(), facts.flow(request.flow()).version())
                        .form())
                .ifPresent(form -> form.check(Json.write(Unparsed.values(request.variables()))));
    }

    /** Keeps a child from ever starting. Gives false if it already has. */
    public static Decision<Boolean> reserveId(Facts facts, String flow, String id) {
        DocumentKey key = Names.instanceId(id);
        if (facts.get(new Read.One(key)).isPresent()) {
            return new Decision.Answer<>(false);
        }
        return new Decision.Commit<>(
                UnitOfWork.builder(flow, facts.now())
                        .putNext(key, Document.ABSENT, facts.now() + RESERVED_MILLIS, flow)
                        .build(),
                true);
    }

    /** Lets go of the id of an instance that is being erased. Gives false if another has erased it first. */
    static boolean releaseId(Facts facts, UnitOfWork.Builder unit, InstanceRow row) {
        DocumentKey key = Names.instanceId(row.id());
        long found = facts.get(new Read.One(key)).map(Document::revision).orElse(Document.ABSENT);
        if (InstanceBody.of(row).parent() != null) {
            // A round of its call may be under way, and would start it again.
            unit.putNext(key, found, facts.now() + RESERVED_MILLIS, row.flow());
        } else {
            unit.guard(new Guard.DocumentRevision(key, found)).delete(key);
        }
        return found == Document.ABSENT || found == claimRevision(row);
    }

    /** Tells the claim on an id from that of an earlier instance, so that a late erasure cannot hit the later one. */
    private static long claimRevision(InstanceRow row) {
        return Math.max(1, row.startedAt());
    }

    public static boolean isBusinessKeyTaken(Facts facts, FlowState flow, @Nullable String businessKey) {
        return businessKey != null
                && facts.definition(flow.key(), flow.version()).uniqueBusinessKey()
                && facts.get(new Read.One(Names.businessKey(flow.key(), businessKey)))
                        .isPresent();
    }

    /**
     * Begins an instance at the entry of its first step.
     *
     * @param trigger what history says set it off, and where
     * @param failure opens an incident there
     */
    public static InstanceEdit create(
            Facts facts, StartRequest request, InstanceEntry.@Nullable Trigger trigger, @Nullable String failure) {
        FlowState flow = facts.flow(request.flow());
        if (!flow.takesNewWork()) {
            throw Rejections.notFound("Flow " + flow.key() + " is being deleted, so no instance can be started");
        }
        FlowDefinition definition = facts.definition(flow.key(), flow.version());
        StartRequest.Origin origin = request.origin();
        if (!origin.equals(StartRequest.Origin.USUAL)) {
            facts.requireFormat(StoreFormat.V0_2, origin.restartOf() == null ? "Starting at a step" : "Restarting");
        }
        InstanceBody body = new InstanceBody(
                Objects.requireNonNullElse(origin.since(), facts.now()),
                definition.uniqueBusinessKey() && request.businessKey() != null,
                request.parent(),
                facts.traceOf(request),
                null,
                origin.restartOf());
        InstanceHead head = new InstanceHead(
                InstanceStatus.ACTIVE, flow.version(), flow.rollouts().size(), 0, 0, 0, 0);
        InstanceEdit edit = new InstanceEdit(
                facts,
                new InstanceRow(
                        request.id(),
                        flow.key(),
                        request.businessKey(),
                        facts.now(),
                        null,
                        head,
                        Json.write(body),
                        request.variables()));
        if (request.idWasChosen()) {
            DocumentKey claim = Names.instanceId(request.id());
            edit.unit()
                    .guard(new Guard.DocumentRevision(claim, Document.ABSENT))
                    .put(new Document(claim, claimRevision(edit.before()), null, flow.key()));
        }
        edit.history()
                .add(
                        new InstanceEntry.Started(
                                flow.version(),
                                request.businessKey(),
                                RawJson.of(request.variables()),
                                trigger,
                                request.parent() == null
                                        ? null
                                        : request.parent().instanceId(),
                                origin.at(),
                                origin.since() == null ? null : Times.text(origin.since()),
                                origin.restartOf()),
                        facts.author());
        String start = trigger == null || trigger.start() == null ? definition.start() : trigger.start();
        OpenVisit entry = origin.at() == null && origin.since() == null
                ? edit.walk().goTo(start, Route.START)
                : Detours.startAt(edit, Objects.requireNonNullElse(origin.at(), start), origin.since());
        if (failure != null) {
            edit.incidents().open(entry, failure);
        }
        if (definition.hasOwnCatches()) {
            Frames.openForFlow(edit);
        }
        return edit;
    }

    /** Walks a new instance as far as it goes. It takes its unique business key unless it ends at once. */
    public static UnitOfWork firstUnit(InstanceEdit edit) {
        edit.walk().run();
        edit.completeIfIdle();
        String businessKey = edit.before().businessKey();
        if (businessKey != null && edit.definition().uniqueBusinessKey() && !edit.hasEnded()) {
            edit.unit().putNext(Names.businessKey(edit.flow().key(), businessKey), Document.ABSENT, null, edit.id());
        }
        return edit.build();
    }

    private static boolean isInUse(Facts facts, FlowState flow, StartRequest request) {
        Optional<String> user =
                facts.get(new Read.One(Names.instanceId(request.id()))).map(Document::body);
        if (user.isEmpty() && request.parent() == null) {
            // The caller may have chosen an id that the engine once made up.
            user = InstanceDecisions.find(facts, request.id()).map(InstanceRow::flow);
        }
        if (user.isPresent() && !user.get().equals(flow.key())) {

            throw Rejections.idInUse(
                    request.id(),
                    user.get(),
                    request.parent() == null ? facts.rights().reach() : Reach.NONE);
        }
        return user.isPresent();
    }
}
