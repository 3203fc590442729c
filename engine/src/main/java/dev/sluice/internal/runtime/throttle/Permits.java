package dev.sluice.internal.runtime.throttle;

import dev.sluice.SluiceException;
import dev.sluice.internal.lookup.Scans;
import dev.sluice.internal.operation.ThrottleDecisions;
import dev.sluice.internal.operation.ThrottleDecisions.Correction;
import dev.sluice.internal.runtime.commit.Decider;
import dev.sluice.internal.runtime.commit.Request;
import dev.sluice.internal.runtime.support.Lanes;
import dev.sluice.internal.runtime.support.NodeBase;
import dev.sluice.internal.state.throttle.Permit;
import dev.sluice.internal.state.throttle.Rate;
import dev.sluice.internal.state.throttle.ThrottleState;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.row.Skim;
import dev.sluice.internal.store.task.Lease;
import dev.sluice.internal.store.task.TaskTable;
import dev.sluice.internal.store.unit.CommitResult;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The permits of throttled attempts, from their claim to their end. This node holds those of its own attempts, and renews
 * them for as long as the handler runs. For a lease that is under no throttle, each method does nothing.
 */
public final class Permits {
    private static final Logger LOG = LoggerFactory.getLogger(Permits.class);
    private static final int BATCH = 1_000;

    private static final class Held {
        final DocumentKey key;
        final long expectedBy;
        final long countedUntil;
        final ThrottleState.@Nullable Setting setting;
        final AtomicInteger users = new AtomicInteger(1);
        volatile long until;
        volatile boolean hasBegun;

        Held(Document permit, long expectedBy, ThrottleState throttle) {
            Rate rate = throttle.rate();
            this.setting = throttle.setting();
            this.key = permit.key();
            this.until = Objects.requireNonNull(permit.expiresAt());
            this.expectedBy = expectedBy;
            this.countedUntil = rate == null ? Long.MAX_VALUE : expectedBy + rate.periodMillis();
        }
    }

    private final NodeBase node;
    private final Decider decider;
    private final Map<Lease, Held> held = new ConcurrentHashMap<>();

    /** Could not be given back while the store was away. */
    private final Queue<DocumentKey> owed = new ConcurrentLinkedQueue<>();

    /** By throttle. Its entry stays until all of them are stored. */
    private final Map<String, List<Correction>> corrections = new ConcurrentHashMap<>();

    private final Lanes correcting;

    public Permits(NodeBase node, Decider decider) {
        this.node = node;
        this.decider = decider;
        this.correcting = new Lanes(node.threads::newLock);
    }

    void hold(Lease lease, Document permit, long expectedBy, ThrottleState throttle) {
        held.put(lease, new Held(permit, expectedBy, throttle));
    }

    /** Whether it has waited so long since its claim that the rate may have given its start to another. It must then go back. */
    public boolean isTooLate(Lease lease) {
        Held permit = held.get(lease);
        return permit != null && node.now() >= permit.countedUntil;
    }

    /** The attempt begins now. If that is later than its claim allowed for, the rate must count it from now. */
    public void begin(Lease lease) {
        Held permit = held.get(lease);
        if (permit != null) {
            permit.hasBegun = true;
            long now = node.now();
            if (now > permit.expectedBy) {
                correct(lease, new Correction(permit.expectedBy, now, permit.setting));
            }
        }
    }

    /** The attempt is now a worker's, whose answer gives the permit back. */
    public void handOut(Lease lease) {
        begin(lease);
        held.remove(lease);
    }

    /** Has it kept until one more {@link #release}: for a handler's thread, which may run on past its time limit. */
    public void share(Lease lease) {
        Held permit = held.get(lease);
        if (permit != null) {
            permit.users.incrementAndGet();
        }
    }

    public void release(Lease lease) {
        Held permit = held.get(lease);
        if (permit != null && permit.users.decrementAndGet() == 0) {
            held.remove(lease);
            if (!permit.hasBegun) {
                correct(lease, new Correction(permit.expectedBy, null, permit.setting));
            }
            giveBack(List.of(permit.key));
        }
    }

    /** A worker has answered, though the step no longer took it. */
    public void releaseLate(String taskId, @Nullable String token) {
        Permit.keyOf(taskId, token)
                .filter(key -> node.store.findDocument(key).isPresent())
                .ifPresent(key -> giveBack(List.of(key)));
    }

    /** A worker hands a task back untouched, at the very time at which it got it, as only a test can. */
    public void undoHandOut(Lease lease) {
        Permit.keyOf(lease.taskId(), lease.token()).ifPresent(key -> {
            String name = Permit.throttleOf(lease.token()).orElseThrow();
            ThrottleState throttle = ThrottleState.of(name, node.store.findDocument(ThrottleState.keyOf(name)));
            correct(lease, new Correction(node.now(), null, throttle.setting()));
            giveBack(List.of(key));
        });
    }

    /** Follows workers' leases. If that fails, they still count for as long as their tasks are leased. */
    public void extend(List<Lease> leases, long until) {
        List<UnitOfWork> renewals = leases.stream()
                .filter(lease -> Permit.throttleOf(lease.token()).isPresent())
                .map(lease -> Permit.renewal(lease, node.now(), until))
                .toList();
        if (!renewals.isEmpty()) {
            node.store.commitWork(renewals);
        }
    }

    /** Renews those that have used a third of their time, as for leases. */
    public void renew() {
        long length = node.settings.lease.toMillis();
        long now = node.now();
        List<Map.Entry<Lease, Held>> aging = held.entrySet().stream()
                .filter(permit -> TaskTable.of(permit.getKey().taskId()) == TaskTable.EXECUTABLE)
                .filter(permit -> permit.getValue().until <= now + length - length / 3)
                .sorted(Comparator.comparing(permit -> permit.getKey().taskId()))
                .toList();
        if (!aging.isEmpty()) {
            List<CommitResult> results = node.store.commitWork(aging.stream()
                    .map(permit -> Permit.renewal(permit.getKey(), now, now + length))
                    .toList());
            for (int index = 0; index < aging.size(); index++) {
                if (!(results.get(index) instanceof CommitResult.Failed)) {
                    aging.get(index).getValue().until = now + length;
                }
            }
        }
    }

    /** Tells the store what this node owes it: of attempts that began late or never, and that ended while it was away. */
    public void settleUp() {
        if (!owed.isEmpty()) {
            giveBack(Stream.generate(owed::poll).takeWhile(Objects::nonNull).toList());
        }
        List.copyOf(corrections.keySet()).forEach(this::storeCorrections);
    }

    /** Returns once the throttle has the corrections made so far, even those that another thread has begun to store. */
    void storeCorrections(String throttle) {
        if (!corrections.containsKey(throttle)) {
            return;
        }
        Lanes.Held lane = correcting.enter(throttle);
        try {
            // Each is tried once: to take a start back twice would let one too many through.
            List<Correction> made = corrections.put(throttle, new ArrayList<>());
            if (made != null && !made.isEmpty()) {
                decider.decide(Request.ofEngine(), facts -> ThrottleDecisions.correct(facts, throttle, made));
            }
        } catch (SluiceException e) {
            LOG.debug("The starts of throttle {} stay as they were expected", throttle, e);
        } finally {
            corrections.computeIfPresent(throttle, (same, since) -> since.isEmpty() ? null : since);
            lane.close();
        }
    }

    /** How many attempts are under way under the throttle, on all nodes and workers. */
    public int count(String throttle, long now) {
        List<Document> permits = Scans.all(node.store, Permit.allOf(throttle)).toList();
        return permits.size() - lapsed(permits, now).size();
    }

    /** Deletes those of dead nodes and workers, which have stopped counting. */
    public void deleteLapsed() {
        long now = node.now();
        giveBack(lapsed(node.store.findExpiredDocuments(Shelf.THROTTLE_PERMITS, now, BATCH), now));
    }

    /** For a node that has the store to itself, as it starts. */
    public void releaseThoseOfNodes() {
        giveBack(Scans.all(node.store, Shelf.THROTTLE_PERMITS.key(""))
                .filter(permit -> TaskTable.of(Permit.taskOf(permit)) == TaskTable.EXECUTABLE)
                .map(Document::key)
                .toList());
    }

    /** One that has run out still counts while its task is leased, since a late renewal would keep that lease. */
    private List<DocumentKey> lapsed(List<Document> permits, long now) {
        List<Document> expired = permits.stream()
                .filter(permit -> Objects.requireNonNull(permit.expiresAt()) <= now)
                .toList();
        if (expired.isEmpty()) {
            return List.of();
        }
        Set<DocumentKey> inUse = new HashSet<>();
        held.values().forEach(permit -> inUse.add(permit.key));
        node.store
                .skimTasks(expired.stream().map(Permit::taskOf).toList(), Skim.MANY)
                .forEach(task -> Permit.keyOf(task.id(), task.state().token()).ifPresent(inUse::add));
        return expired.stream()
                .map(Document::key)
                .filter(key -> !inUse.contains(key))
                .toList();
    }

    private void correct(Lease lease, Correction correction) {
        corrections.compute(Permit.throttleOf(lease.token()).orElseThrow(), (throttle, earlier) -> {
            List<Correction> all = earlier == null ? new ArrayList<>() : earlier;
            all.add(correction);
            return all;
        });
        node.dueWork.now();
    }

    private void giveBack(List<DocumentKey> permits) {
        try {
            if (!permits.isEmpty()) {
                decider.decide(Request.ofEngine(), facts -> ThrottleDecisions.giveBack(facts, permits));
            }
        } catch (SluiceException e) {
            owed.addAll(permits);
            LOG.debug("{} permits are to be given back later", permits.size(), e);
        }
    }
}
