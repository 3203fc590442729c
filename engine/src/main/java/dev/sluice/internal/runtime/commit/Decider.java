package dev.sluice.internal.runtime.commit;

import dev.sluice.SluiceException;
import dev.sluice.internal.decision.Assignment;
import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.decision.Missing;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.decision.Rights;
import dev.sluice.internal.decision.StartRequest;
import dev.sluice.internal.runtime.observe.Telemetry;
import dev.sluice.internal.runtime.support.Lanes;
import dev.sluice.internal.runtime.support.NodeBase;
import dev.sluice.internal.runtime.support.Room;
import dev.sluice.internal.state.FlowState;
import dev.sluice.internal.state.throttle.ThrottleState;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.query.Shortcuts;
import dev.sluice.internal.store.row.Parcel;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.unit.CommitResult;
import dev.sluice.internal.store.unit.Guard;
import dev.sluice.internal.store.unit.InstanceChange;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The one way to change state: gather facts until a decision can be made, commit it, and decide again if a guard fails. */
public final class Decider {
    /** Every failed guard means that someone else got through, so this many in a row is a fault and not bad luck. */
    private static final int MOST_ROUNDS = 2_000;

    /** Facts are read one by one, and may not fit together. A fault that fresh ones cure was no fault. */
    private static final int MOST_FAULTS = 4;

    private final NodeBase node;
    private final Catalog catalog;
    private final Telemetry telemetry;
    private final Outbox outbox;
    private final Admission admission;
    private final InlineRuns.Runner inlineRunner;
    private final Lanes instanceLanes;
    private final Lanes draftLanes;
    private final LargeInstances largeInstances;
    private final Shortcuts shortcuts;
    private final LongWalks longWalks = new LongWalks();
    private final LongAdder commits = new LongAdder();

    public Decider(
            NodeBase node,
            Catalog catalog,
            Telemetry telemetry,
            Outbox outbox,
            Admission admission,
            InlineRuns.Runner inlineRunner) {
        this.admission = admission;
        this.inlineRunner = inlineRunner;
        this.node = node;
        this.catalog = catalog;
        this.telemetry = telemetry;
        this.outbox = outbox;
        this.instanceLanes = new Lanes(node.threads::newLock);
        this.draftLanes = new Lanes(node.threads::newLock);
        this.largeInstances = new LargeInstances(node.store, node.threads);
        this.shortcuts = node.store.shortcuts();
    }

    public <T> T decide(Request request, Function<Facts, Decision<T>> decision) {
        Run<T> run = new Run<>(request, decision);
        try {
            return run.toEnd();
        } finally {
            run.leaveLane();
            run.hold.close();
            run.inline.close();
        }
    }

    /** Keeps the edits of one draft in single file on this node, since all but one would have to be decided again. */
    public <T> T inTurn(String draft, Supplier<T> edit) {
        return draftLanes.inside(draft, edit);
    }

    /** Computes something from facts that {@code given} may have made up, writing nothing and running no handler. */
    public <T> T evaluate(Consumer<Facts> given, Function<Facts, T> computation) {
        Request request = Request.by(null).trustingAnswer();
        request.assumed = given;
        return decide(request, facts -> new Decision.Answer<>(computation.apply(facts)));
    }

    public long commits() {
        return commits.sum();
    }

    private Facts newFacts(@Nullable Rights rights, Facts.Memory memory) {
        Facts facts = new Facts(catalog, node.now(), node.ids.next(), null, memory);
        if (rights != null) {
            facts.actWith(rights);
        }
        return facts;
    }

    private void supply(Facts facts, Missing.Need need) {
        switch (need) {
            case Missing.FlowByKey flow -> facts.learnFlow(flow.key(), catalog.refresh(flow.key()));
            case Missing.Definition version ->
                facts.learnDefinition(version.version(), catalog.definition(version.flow(), version.version()));
            default ->
                throw new IllegalStateException("A " + need.getClass().getSimpleName() + " cannot be had by reading");
        }
    }

    private <T> void read(Facts facts, Read<T> read) {
        if (read instanceof Read.LiveInstance live) {
            facts.learn(live, largeInstances.findLive(live.id()));
        } else {
            facts.learn(read, read.from(node.store));
        }
    }

    /** One request, through all its rounds. */
    private final class Run<T> {
        private final Request request;
        private final Function<Facts, Decision<T>> decision;
        private final Facts.Memory memory = new Facts.Memory();
        /** The flow states that this round took from the cache, and has not seen confirmed. */
        private final List<FlowState> unconfirmed = new ArrayList<>(1);

        private final Room.Hold hold = node.rooms.decisions.hold();
        private final LongWalks.Pace pace = longWalks.pace();
        private final InlineRuns inline;
        private Lanes.@Nullable Held lane;
        /** The room that the last round could not have, and for whom. */
        private long lackingBytes;

        private String owner = "";
        private boolean usesCache = true;

        private int faults;

        Run(Request request, Function<Facts, Decision<T>> decision) {
            this.request = request;
            this.decision = decision;
            this.inline = new InlineRuns(inlineRunner, node.rooms, memory, request.runsInline);
        }

        T toEnd() {
            for (int round = 0; round < MOST_ROUNDS; round++) {
                Decision.Answer<T> answer = tryOnce(round);
                if (answer != null) {
                    return answer.answer();
                }
                if (lackingBytes > 0) {
                    leaveLane();
                    // A decision mostly needs more before it is done.
                    hold.await(owner, 2 * lackingBytes);
                    lackingBytes = 0;
                }
            }
            throw new SluiceException(
                    SluiceException.Code.UNAVAILABLE,
                    "The change was decided " + MOST_ROUNDS + " times, and another came first each time");
        }

        /** Null if there is to be another round. Nothing that this one has read outlives it. */
        private Decision.@Nullable Answer<T> tryOnce(int round) {
            Facts facts = newFacts(request.rights, memory);
            if (request.assumed != null) {
                request.assumed.accept(facts);
            }
            facts.beforeEachStep(this::keepPace);
            if (!inline.areAllowed()) {
                facts.runNothingInline();
            }
            boolean beganWithKnown = round == 0 && request.known != null;
            if (beganWithKnown) {
                Objects.requireNonNull(request.known).accept(facts);
            }
            unconfirmed.clear();
            if (request.flow != null) {
                takeFromCache(facts, new Missing.FlowByKey(request.flow));
            }
            return switch (decideWith(facts, beganWithKnown)) {
                case Decision.Commit<T> commit ->
                    commit(commit.unit(), Objects.requireNonNullElse(request.committer, node.committer), facts, round)
                            ? new Decision.Answer<>(commit.answer())
                            : null;
                case Decision.First<T> first -> {
                    commit(first.unit(), node.committer, facts, round);
                    yield null;
                }
                case Decision.Answer<T> answer ->
                    request.trustsAnswer || (!beganWithKnown && confirmFlows()) ? answer : null;
                case null -> null;
            };
        }

        /** Gives whether there is room for the facts and so much more. */
        private boolean covers(Facts facts, long moreBytes) {
            long bytes = facts.bytes() + moreBytes;
            if (bytes > Room.FREE_BYTES) {
                // A caller, who may be cancelling, does not queue behind the flow's own backlog.
                owner = request.isCallers ? "/" + facts.concerned() : facts.concerned();
                lackingBytes = hold.tryCover(owner, bytes) ? 0 : bytes;
            }
            return lackingBytes == 0;
        }

        /** Null if it is to be tried again with fresh facts. */
        private @Nullable Decision<T> decideWith(Facts facts, boolean beganWithKnown) {
            while (true) {
                Missing.Need need;
                try {
                    return decision.apply(facts);
                } catch (Missing missing) {
                    need = missing.need();
                } catch (RuntimeException e) {
                    if (++faults > (e instanceof SluiceException ? 1 : MOST_FAULTS)) {
                        throw e;
                    }
                    usesCache = false;
                    return null;
                } finally {
                    pace.rest();
                }
                if (need instanceof Missing.InlineRun run) {
                    // No guard can undo a handler, so it must not begin on facts from before a stop or a cancel.
                    if (!inline.areAllowed() || beganWithKnown || !confirmFlows()) {
                        return null;
                    }
                    leaveLane();
                    if (!runInline(run.assignment(), facts)) {
                        return null;
                    }
                    facts.advanceTo(node.now());
                    facts.runInlineWith(
                            next -> unconfirmed.isEmpty() && runInline(next, facts) && node.now() == facts.now());
                } else if (need instanceof Missing.Trace(StartRequest start)) {
                    memory.traces.put(
                            start.id(),
                            Optional.ofNullable(telemetry.traces.begin(
                                    start.flow(),
                                    start.id(),
                                    start.parent() == null
                                            ? null
                                            : start.parent().trace(),
                                    node.format.known())));
                } else if (need instanceof Missing.Reads(List<Read<?>> reads)) {
                    shortcuts.answer(reads, facts::learnUnlessKnown);
                    for (Read<?> read : reads) {
                        if (!facts.knows(read)) {
                            read(facts, read);
                        }
                        if (!covers(facts, 0)) {
                            return null;
                        }
                    }
                } else if (!takeFromCache(facts, need)) {
                    // The state that names the version may be that of a flow which has been deleted since.
                    if (need instanceof Missing.Definition && !confirmFlows()) {
                        return null;
                    }
                    supply(facts, need);
                    if (!covers(facts, 0)) {
                        return null;
                    }
                }
            }
        }

        private void keepPace(String flow) {
            if (pace.isSliceUsedUp()) {
                pace.giveWay(request.isCallers ? "/" + flow : flow);
            }
        }

        private boolean runInline(Assignment assignment, Facts facts) {
            return inline.run(assignment, facts, () -> {
                hold.release();
                pace.rest();
            });
        }

        private boolean takeFromCache(Facts facts, Missing.Need need) {
            FlowState cached = usesCache && need instanceof Missing.FlowByKey flow ? catalog.cached(flow.key()) : null;
            if (cached == null || !cached.exists()) {
                return false;
            }
            facts.learnFlow(cached.key(), Optional.of(cached));
            unconfirmed.add(cached);
            return true;
        }

        private boolean confirmFlows() {
            boolean current = unconfirmed.stream()
                    .allMatch(used -> catalog.refresh(used.key())
                            .filter(now -> now.generation() == used.generation())
                            .isPresent());
            unconfirmed.clear();
            return current;
        }

        private boolean commit(
                UnitOfWork decided, Function<UnitOfWork, CommitResult> committer, Facts facts, int round) {
            // Each call refuses earlier, and in better words. This is for one that has forgotten to.
            if (!facts.rights().reach().covers(decided.flow())
                    && !decided.flow().equals(ThrottleState.NO_FLOW)) {
                throw Rejections.notFound("There is no such thing in the flows of this caller");
            }
            if (!covers(facts, decided.bytes())) {
                return false;
            }
            if (enterLane(decided) && decided.guards().stream().anyMatch(Guard.Revision.class::isInstance)) {
                return false;
            }
            if (decided.onlyEndsABranch()) {
                // It has let any unit in the lane go first. Its siblings may now share its transaction.
                leaveLane();
            }
            InstanceRow instance = UnitInstance.before(decided, facts);
            UnitOfWork packed = outbox.pack(decided, instance);
            if (!packed.parcels().isEmpty() && !covers(facts, packed.bytes())) {
                return false;
            }
            Admission.Reservation reservation =
                    request.admission.apply(admission).reserve(packed, request.turn);
            long began = System.nanoTime();
            CommitResult result = committer.apply(reservation.unit());
            if (!(result instanceof CommitResult.Conflict)) {
                inline.mayBeCommitted(facts);
            }
            if (result instanceof CommitResult.Committed committed) {
                commits.increment();
                InstanceRow after = UnitInstance.after(decided, instance, committed.head());
                if (after != null) {
                    largeInstances.saw(after);
                }
                reservation.committed(after);
                node.watches.committed(decided);
                telemetry.committed(decided, instance, System.nanoTime() - began);
                return true;
            }
            reservation.cancel();
            if (result instanceof CommitResult.Failed failed) {
                throw failed.cause();
            }
            prepareNextRound(((CommitResult.Conflict) result).guard(), round);
            return false;
        }

        private void prepareNextRound(@Nullable Guard guard, int round) {
            telemetry.conflicted();
            if (guard instanceof Guard.Generation generation
                    && generation.flow().equals(Parcel.SINKS)) {
                outbox.refresh();
            }
            usesCache &= !(guard instanceof Guard.Generation
                    || (guard instanceof Guard.DocumentRevision document
                            && document.key().shelf() == Shelf.FLOW_STATES));
            if (round > 2) {
                node.threads.rest(ThreadLocalRandom.current().nextLong(Math.min(round, 40) * 250_000L));
            }
        }

        /**
         * Keeps an instance's units in single file on this node. The lane stays held for the next round, so that a busy
         * sibling branch cannot starve this one. Gives whether another unit went first.
         */
        private boolean enterLane(UnitOfWork unit) {
            InstanceChange change = unit.instance();
            if (change == null
                    || change instanceof InstanceChange.Create
                    || (lane != null && lane.name.equals(change.id()))) {
                return false;
            }
            leaveLane();
            lane = instanceLanes.enter(change.id());
            return lane.waited;
        }

        void leaveLane() {
            if (lane != null) {
                lane.close();
                lane = null;
            }
        }
    }
}
