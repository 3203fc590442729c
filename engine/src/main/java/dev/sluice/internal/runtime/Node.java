package dev.sluice.internal.runtime;

import dev.sluice.internal.runtime.chore.EventRouter;
import dev.sluice.internal.runtime.chore.Rollouts;
import dev.sluice.internal.runtime.commit.Catalog;
import dev.sluice.internal.runtime.commit.Decider;
import dev.sluice.internal.runtime.commit.Outbox;
import dev.sluice.internal.runtime.dispatch.Dispatcher;
import dev.sluice.internal.runtime.dispatch.Leases;
import dev.sluice.internal.runtime.dispatch.Scheduler;
import dev.sluice.internal.runtime.dispatch.TaskRunner;
import dev.sluice.internal.runtime.dispatch.Workers;
import dev.sluice.internal.runtime.handler.Cancellations;
import dev.sluice.internal.runtime.handler.Handlers;
import dev.sluice.internal.runtime.observe.Telemetry;
import dev.sluice.internal.runtime.relay.Relay;
import dev.sluice.internal.runtime.support.DueWork;
import dev.sluice.internal.runtime.support.FormatGate;
import dev.sluice.internal.runtime.support.Ids;
import dev.sluice.internal.runtime.support.NodeSettings;
import dev.sluice.internal.runtime.support.Rooms;
import dev.sluice.internal.runtime.support.Threads;
import dev.sluice.internal.runtime.upkeep.ActivityLog;
import dev.sluice.internal.runtime.upkeep.FlowCounters;
import dev.sluice.internal.runtime.upkeep.Janitor;
import dev.sluice.internal.runtime.upkeep.Retention;
import dev.sluice.internal.store.EngineRepository;
import dev.sluice.internal.store.task.TaskTable;
import dev.sluice.internal.store.unit.CommitResult;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.LongSupplier;

/** The parts of a node, wired together. It starts no thread of its own: {@link RunningNode} or a simulation drives it. */
public final class Node {
    /** All that a node has of the outside world. */
    public record World(
            EngineRepository store,
            Function<UnitOfWork, CommitResult> committer,
            LongSupplier clock,
            Ids ids,
            Threads threads) {}

    public final NodeSettings settings;
    public final EngineRepository store;
    public final Ids ids;
    public final Threads threads;
    public final FormatGate format;
    public final Rooms rooms = new Rooms(Runtime.getRuntime().maxMemory());
    public final Catalog catalog;
    public final Decider decider;
    public final EventRouter events;
    public final Workers workers;
    public final Rollouts rollouts;
    public final FlowCounters counters;
    public final ActivityLog activity;
    public final Janitor janitor;
    public final Outbox outbox;
    public final Telemetry telemetry;
    /** By the name of their sink. */
    public final Map<String, Relay> relays = new TreeMap<>();

    public final long startedAt;
    public final Function<UnitOfWork, CommitResult> committer;
    public final DueWork dueWork = new DueWork();
    public final Scheduler scheduler;
    public final Handlers handlers;
    public final Leases leases;
    public final Cancellations cancellations = new Cancellations(this);
    public final TaskRunner runner;

    private final LongSupplier clock;
    private final Dispatcher dispatcher;
    private final Retention retention;

    public Node(NodeSettings settings, World world) {
        this.settings = settings;
        this.store = world.store();
        this.committer = world.committer();
        this.clock = world.clock();
        this.ids = world.ids();
        this.threads = world.threads();
        this.startedAt = clock.getAsLong();
        this.telemetry = new Telemetry(settings.openTelemetry);
        this.outbox = new Outbox(this);
        this.format = new FormatGate(store);
        this.catalog = new Catalog(store, settings, format, threads);
        this.decider = new Decider(this);
        this.scheduler = new Scheduler(this);
        this.handlers = new Handlers(this);
        this.leases = new Leases(this);
        this.runner = new TaskRunner(this);
        this.dispatcher = new Dispatcher(this);
        this.events = new EventRouter(this);
        this.workers = new Workers(this);
        this.rollouts = new Rollouts(this);
        this.counters = new FlowCounters(this);
        this.activity = new ActivityLog(store);
        this.janitor = new Janitor(this);
        this.retention = new Retention(this);
        settings.sinks.forEach((name, sink) -> relays.put(name, new Relay(this, name, sink)));
    }

    /** To be called once, before the node is used. */
    public void registerSinks() {
        format.refresh();
        outbox.refresh();
        settings.sinkTypes.forEach(outbox::register);
    }

    /** Erases a batch of the instances whose history is no longer kept, and gives whether there may be more. */
    public boolean eraseOldInstances() {
        return retention.eraseSome();
    }

    public long now() {
        return clock.getAsLong();
    }

    /** Claims and starts due work, and gives whether there was any for this node. */
    public boolean poll() {
        return dispatcher.poll();
    }

    public void renewLeases() {
        leases.renew();
    }

    /** Gives whether there were any. */
    public boolean takeBackExpiredLeases() {
        boolean ofNodes = leases.takeBackExpired(TaskTable.EXECUTABLE, now());
        return leases.takeBackExpired(TaskTable.EXTERNAL, now()) || ofNodes;
    }

    /** Gives how many additions it found. */
    public int foldCounters() {
        return counters.fold();
    }

    public void deleteExpiredDocuments() {
        janitor.deleteExpired();
    }

    /** Whether it holds no task. */
    public boolean isIdle() {
        return scheduler.isIdle();
    }

    /** Starts whatever is due, and gives whether there is nothing left to do until the clock moves or someone calls. */
    public boolean isQuiet() {
        long commits = decider.commits();
        renewLeases();
        return !takeBackExpiredLeases() && isIdle() && !poll() && isIdle() && decider.commits() == commits;
    }

    public void onHint() {
        dueWork.now();
        workers.wake();
    }

    /** Commits housekeeping that is not worth deciding again, and gives whether its guards held. */
    public boolean commitOnce(UnitOfWork unit) {
        CommitResult result = committer.apply(unit);
        if (result instanceof CommitResult.Failed failed) {
            throw failed.cause();
        }
        return result instanceof CommitResult.Committed;
    }
}
