package dev.sluice.internal.runtime;

import dev.sluice.internal.decision.Assignment;
import dev.sluice.internal.decision.Outcome;
import dev.sluice.internal.runtime.chore.BatchRuns;
import dev.sluice.internal.runtime.chore.Chores;
import dev.sluice.internal.runtime.chore.DeferredRequests;
import dev.sluice.internal.runtime.chore.EventRouter;
import dev.sluice.internal.runtime.chore.Previews;
import dev.sluice.internal.runtime.chore.Rehearser;
import dev.sluice.internal.runtime.commit.Admission;
import dev.sluice.internal.runtime.commit.Catalog;
import dev.sluice.internal.runtime.commit.Decider;
import dev.sluice.internal.runtime.commit.InlineRuns;
import dev.sluice.internal.runtime.commit.Outbox;
import dev.sluice.internal.runtime.commit.Request;
import dev.sluice.internal.runtime.dispatch.Claims;
import dev.sluice.internal.runtime.dispatch.Dispatcher;
import dev.sluice.internal.runtime.dispatch.Handovers;
import dev.sluice.internal.runtime.dispatch.Leases;
import dev.sluice.internal.runtime.dispatch.Scheduler;
import dev.sluice.internal.runtime.dispatch.TaskRunner;
import dev.sluice.internal.runtime.dispatch.Workers;
import dev.sluice.internal.runtime.handler.Cancellations;
import dev.sluice.internal.runtime.handler.Handlers;
import dev.sluice.internal.runtime.handler.StepTransactions;
import dev.sluice.internal.runtime.observe.Telemetry;
import dev.sluice.internal.runtime.relay.Relay;
import dev.sluice.internal.runtime.support.NodeBase;
import dev.sluice.internal.runtime.support.NodeSettings;
import dev.sluice.internal.runtime.support.Room;
import dev.sluice.internal.runtime.support.Slots;
import dev.sluice.internal.runtime.throttle.Permits;
import dev.sluice.internal.runtime.throttle.ThrottledClaims;
import dev.sluice.internal.runtime.upkeep.ActivityLog;
import dev.sluice.internal.runtime.upkeep.FlowCounters;
import dev.sluice.internal.runtime.upkeep.Janitor;
import dev.sluice.internal.runtime.upkeep.Retention;
import dev.sluice.internal.store.task.TaskTable;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The parts of a node, wired together. It starts no thread of its own: {@link RunningNode} or a simulation drives it. */
public final class Node extends NodeBase {
    public final Catalog catalog;
    public final Telemetry telemetry;
    public final Outbox outbox;
    public final Decider decider;
    public final EventRouter events;
    public final DeferredRequests requests;
    public final Workers workers;
    public final Handovers handovers;
    public final Permits permits;
    public final Cancellations cancellations;
    public final Previews previews;
    public final BatchRuns batches;
    public final Rehearser rehearser;
    public final FlowCounters counters;
    public final ActivityLog activity;
    public final Janitor janitor;
    /** By the name of their sink. */
    public final Map<String, Relay> relays = new TreeMap<>();

    final Scheduler scheduler;
    final Handlers handlers;
    final Leases leases;
    final TaskRunner runner;

    private final StepTransactions steps;
    private final Dispatcher dispatcher;
    private final Retention retention;

    public Node(NodeSettings settings, World world) {
        super(settings, world);
        catalog = new Catalog(store, settings, format, threads);
        telemetry = new Telemetry(settings.openTelemetry);
        outbox = new Outbox(this);
        decider = new Decider(this, catalog, telemetry, outbox, this::reserve, new Inline());
        cancellations = new Cancellations(this, decider);
        permits = new Permits(this, decider);
        handlers = new Handlers(this, telemetry, cancellations, permits);
        steps = new StepTransactions(this, catalog, decider, handlers, cancellations);
        events = new EventRouter(this, decider);
        requests = new DeferredRequests(this, decider, events, cancellations, permits);
        leases = new Leases(this, decider, requests);
        Claims claims =
                new Claims(this, catalog, new ThrottledClaims(this, catalog, permits, this::lookForWorkEverywhere));
        workers = new Workers(this, decider, leases, claims, permits);
        handovers = new Handovers(this, catalog, leases, workers);
        activity = new ActivityLog(store);
        counters = new FlowCounters(this, activity);
        previews = new Previews(this, catalog, decider);
        batches = new BatchRuns(this, catalog, decider, counters);
        rehearser = new Rehearser(this, catalog, decider);
        Chores chores = new Chores(this, catalog, decider, events, requests, previews, batches, rehearser);
        runner = new TaskRunner(this, decider, cancellations, steps, leases, permits, chores);
        scheduler = new Scheduler(this, catalog, workers, runner);
        dispatcher = new Dispatcher(this, claims, runner, scheduler, permits);

        janitor = new Janitor(this, catalog);
        retention = new Retention(this, decider);
        settings.sinks.forEach((name, sink) -> relays.put(name, new Relay(this, telemetry, decider, name, sink)));
    }

    /** To be called once, before the node is used. */
    public void registerSinks() {
        format.refresh();
        outbox.refresh();
        settings.sinkTypes.forEach(this::registerSink);
    }

    /** From the moment that this returns, every node keeps events of those types for the sink, or with null none. */
    public void registerSink(String sink, @Nullable List<String> types) {
        decider.decide(Request.ofEngine(), facts -> Outbox.register(facts, sink, types));
        outbox.refresh();
    }

    /** Erases a batch of the instances whose history is no longer kept, and gives whether there may be more. */
    public boolean eraseOldInstances() {
        return retention.eraseSome();
    }

    /** Claims and starts due work, and gives whether there was any for this node. */
    public boolean poll() {
        return dispatcher.poll();
    }

    public void renewLeases() {
        leases.renew();
        permits.renew();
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
        permits.deleteLapsed();
    }

    /** Whether it holds no task. */
    public boolean isIdle() {
        return scheduler.isIdleBut(0);
    }

    /** Starts whatever is due, and gives whether there is nothing left to do until the clock moves or someone calls. */
    public boolean isQuiet() {
        return isQuietBut(0);
    }

    /** The same while so many handlers hang. */
    public boolean isQuietBut(int hanging) {
        long commits = decider.commits();
        renewLeases();
        return !takeBackExpiredLeases()
                && scheduler.isIdleBut(hanging)
                && !poll()
                && scheduler.isIdleBut(hanging)
                && decider.commits() == commits;
    }

    /** A commit starts tasks and a task commits, so the decider is made before the parts that it leads to. */
    private Admission.Reservation reserve(UnitOfWork unit, Slots.@Nullable Turn current) {
        return scheduler.reserve(unit, current);
    }

    private void lookForWorkEverywhere() {
        scheduler.lookForWorkEverywhere();
    }

    private final class Inline implements InlineRuns.Runner {
        @Override
        public @Nullable Outcome run(Assignment attempt, Room.Hold room) {
            return steps.attemptInline(attempt, room);
        }

        @Override
        public void recordLate(Assignment attempt, Outcome outcome) {
            cancellations.recordLate(attempt, outcome);
        }
    }
}
