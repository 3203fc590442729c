package dev.sluice.internal.runtime;

import dev.sluice.Sink;
import dev.sluice.internal.runtime.commit.GroupCommitter;
import dev.sluice.internal.runtime.relay.RelayLoop;
import dev.sluice.internal.runtime.support.Ids;
import dev.sluice.internal.runtime.support.Loop;
import dev.sluice.internal.runtime.support.NodeBase;
import dev.sluice.internal.runtime.support.NodeSettings;
import dev.sluice.internal.runtime.support.StoreClock;
import dev.sluice.internal.runtime.support.VirtualThreads;
import dev.sluice.internal.runtime.upkeep.Pulse;
import dev.sluice.internal.store.EngineRepository;
import dev.sluice.internal.store.StoreSource;
import dev.sluice.internal.store.row.StoreException;
import dev.sluice.internal.store.row.StoreFormat;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskTable;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node with its store open and its background loops going. */
public final class RunningNode implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RunningNode.class);
    private static final Duration FOLD_INTERVAL = Duration.ofSeconds(1);
    private static final Duration CLEAN_INTERVAL = Duration.ofSeconds(30);

    private static final int MANY_ADDITIONS = 50;

    private final Node node;
    private final GroupCommitter committer;
    private final VirtualThreads threads = new VirtualThreads();
    private final Loop dispatch;
    private final Loop renewal;
    private final Pulse pulse;
    private final List<Loop> upkeep;
    private final List<RelayLoop> relays = new ArrayList<>();
    private final AtomicBoolean started = new AtomicBoolean();
    private final AtomicBoolean closed = new AtomicBoolean();
    private int lastFolded;
    private long nextErasureNanos = System.nanoTime();

    private RunningNode(EngineRepository store, NodeSettings settings) {
        LongSupplier clock = settings.clock == null ? new StoreClock(store) : settings.clock::millis;
        committer = new GroupCommitter(store, store.writers());
        node = new Node(
                settings,
                new NodeBase.World(
                        store,
                        committer,
                        clock,
                        new Ids(clock, new SecureRandom()),
                        threads,
                        Runtime.getRuntime().maxMemory()));
        Duration leaseCheck = Collections.min(List.of(settings.pollInterval, settings.lease.dividedBy(6)));
        dispatch = new Loop(
                "dispatch", settings.pollInterval, node::poll, () -> node.dueWork.await(clock, settings.pollInterval));
        // Renewal has a thread to itself, as a node that is late with it loses its work to the others.
        renewal = new Loop("renewal", leaseCheck, node::renewLeases, null);
        pulse = new Pulse(node);
        upkeep = List.of(
                new Loop(
                        "takeover",
                        leaseCheck,
                        () -> {
                            node.takeBackExpiredLeases();
                            node.janitor.stayListed();
                        },
                        null),
                new Loop("upgrade", FOLD_INTERVAL, node.format::refreshIfBehind, null),
                new Loop("retention", FOLD_INTERVAL, this::eraseOldInstances, null),
                new Loop("counters", FOLD_INTERVAL, () -> lastFolded = node.foldCounters(), this::awaitNextFold),
                new Loop(
                        "cleanup",
                        CLEAN_INTERVAL,
                        () -> {
                            if (clock instanceof StoreClock sampled) {
                                sampled.resample();
                            }
                            node.format.refresh();
                            node.deleteExpiredDocuments();
                        },
                        null));
    }

    public static RunningNode open(StoreSource source, NodeSettings settings) {
        EngineRepository store = source.open();
        RunningNode running = null;
        try {
            store.ensureIndexes();
            // No node of an earlier release can be running beside one that has the store to itself.
            if (store.isExclusive() || settings.finishesUpgrade) {
                store.finishUpgrade();
            }
            running = new RunningNode(store, settings);
            running.prepare();
            return running;
        } catch (RuntimeException e) {
            if (running != null) {
                running.committer.close();
            }
            store.close();
            throw e;
        }
    }

    public Node node() {
        return node;
    }

    public boolean isReady() {
        return started.get() && !closed.get() && !dispatch.isFailing() && pulse.isSteady() && !node.format.isShutOut();
    }

    @Override
    public void close() {
        if (closed.getAndSet(true)) {
            return;
        }
        node.setAccepting(false);
        node.workers.wake();
        pulse.stop();
        dispatch.stop(node.dueWork::now);
        upkeep.forEach(loop -> loop.stop(() -> {}));
        long deadline = System.nanoTime() + node.settings.shutdownTimeout.toNanos();
        while (!node.isIdle()
                && System.nanoTime() < deadline
                && !Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(1_000_000);
        }
        relays.forEach(relay -> relay.stop(Duration.ofNanos(deadline - System.nanoTime())));
        node.settings.sinks.values().forEach(Sink::close);
        renewal.stop(() -> {});
        handOver();
        node.endings.close();
        committer.close();
        node.handlers.close();
        node.store.close();
    }

    /** A busy node folds little and often, since a large fold holds up the steps that commit beside it. */
    private void awaitNextFold() {
        LockSupport.parkNanos(FOLD_INTERVAL.toNanos() / (lastFolded >= MANY_ADDITIONS ? 8 : 1));
    }

    /** A pass goes over all the children that are still kept, so it rests for as long as that took, nine times over. */
    private void eraseOldInstances() {
        long began = System.nanoTime();
        boolean more = began - nextErasureNanos >= 0;
        if (!more) {
            return;
        }
        while (more && !closed.get()) {
            more = node.eraseOldInstances();
        }
        long ended = System.nanoTime();
        nextErasureNanos = ended + Math.min(9 * (ended - began), CLEAN_INTERVAL.toNanos());
    }

    private void prepare() {
        node.setAccepting(false);
        node.registerSinks();
        if (node.format.known() != StoreFormat.NEWEST) {
            LOG.warn(
                    "Nodes of Sluice {} can still use this store, so what is new in {} is held back. Once every node is"
                            + " upgraded, run `sluice upgrade finish` or call upgrade().finish()",
                    node.format.known().release(),
                    StoreFormat.NEWEST.release());
        }
        if (node.store.isExclusive()) {
            // No other node can be alive, so there is no need to wait for its leases to run out.
            node.leases.takeBackExpired(TaskTable.EXECUTABLE, Long.MAX_VALUE);
            node.permits.releaseThoseOfNodes();
        }
    }

    /** Begins to take work. Gives false if it had begun before, or has been closed. */
    public boolean start() {
        if (closed.get() || started.getAndSet(true)) {
            return false;
        }
        node.setAccepting(true);
        node.janitor.stayListed();
        node.store.onDueWorkHint(node.scheduler::lookForWork);
        dispatch.start();
        renewal.start();
        pulse.start();
        upkeep.forEach(Loop::start);
        node.relays.forEach((name, relay) -> relays.add(new RelayLoop(name, relay, node.settings.pollInterval)));
        relays.forEach(RelayLoop::start);
        return true;
    }

    /** Interrupts what still runs and gives its leases back, so that it costs no attempt and no wait. */
    private void handOver() {
        List<TaskRow> unfinished = node.leases.held();
        node.runner.abandonAll();
        threads.interruptAll();
        try {
            if (!unfinished.isEmpty()) {
                LOG.warn("{} tasks were still running at the shutdown timeout, and will run again", unfinished.size());
                node.leases.giveBack(unfinished);
            }
            node.janitor.unlist();
        } catch (StoreException e) {
            LOG.warn("The store is away, so this node's leases are left to expire: {}", e.getMessage());
        }
    }
}
