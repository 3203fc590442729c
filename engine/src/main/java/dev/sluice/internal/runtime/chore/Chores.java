package dev.sluice.internal.runtime.chore;

import dev.sluice.Grant;
import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.event.BroadcastDecisions;
import dev.sluice.internal.event.TickDecisions;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.json.NotUnderstood;
import dev.sluice.internal.language.StepTypes;
import dev.sluice.internal.operation.Deaths;
import dev.sluice.internal.operation.InstanceDecisions;
import dev.sluice.internal.operation.TaskDecisions;
import dev.sluice.internal.runtime.commit.Catalog;
import dev.sluice.internal.runtime.commit.Decider;
import dev.sluice.internal.runtime.commit.Request;
import dev.sluice.internal.runtime.support.Lanes;
import dev.sluice.internal.runtime.support.NodeBase;
import dev.sluice.internal.runtime.support.Room;
import dev.sluice.internal.state.Chore;
import dev.sluice.internal.state.Sender;
import dev.sluice.internal.step.ChoreContext;
import dev.sluice.internal.step.ChoreType;
import dev.sluice.internal.store.query.QueryRepository;
import dev.sluice.internal.store.task.TaskRow;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Does the engine's own tasks, and those of its types of step. */
public final class Chores {
    private final NodeBase node;
    private final Decider decider;
    private final EventRouter events;

    private final Lanes lanes;
    private final Map<String, ChoreType<?>> typesByName;

    public Chores(
            NodeBase node,
            Catalog catalog,
            Decider decider,
            EventRouter events,
            DeferredRequests requests,
            Previews previews,
            BatchRuns batches,
            Rehearser rehearser) {
        this.node = node;
        this.decider = decider;
        this.events = events;

        this.lanes = new Lanes(node.threads::newLock);
        Stream<ChoreType<?>> own = Stream.of(
                new ChoreType<>(Chore.Deliver.class, this::deliver),
                new ChoreType<>(Chore.CarryOut.class, requests::advance),
                new ChoreType<>(Chore.FinishCancelling.class, Chores::finishCancelling),
                new ChoreType<>(
                        Chore.Proceed.class,
                        (run, chore) -> run.conclude(facts -> TaskDecisions.proceed(facts, run.task(), chore))),
                new ChoreType<>(Chore.RollOut.class, new Rollouts(node, catalog, decider)::advance),
                new ChoreType<>(Chore.Reindex.class, new Reindexing(node, catalog, decider)::advance),
                new ChoreType<>(Chore.RunBatch.class, batches::advance),
                new ChoreType<>(Chore.Rehearse.class, rehearser::advance),
                new ChoreType<>(Chore.RunPreview.class, previews::advance),
                new ChoreType<>(Chore.Broadcast.class, new BroadcastPasses(node, catalog, decider)::advance),
                new ChoreType<>(
                        Chore.Tick.class,
                        (run, tick) ->
                                run.conclude(facts -> TickDecisions.tick(facts, run.task(), tick, node.startedAt))));
        this.typesByName = Stream.concat(own, StepTypes.ALL.stream().flatMap(step -> step.chores().stream()))
                .collect(Collectors.toUnmodifiableMap(ChoreType::name, type -> type));
    }

    /** Gives false if the lease was lost. */
    public boolean run(TaskRow leased) {
        try (Room.Hold hold = node.rooms.batches.hold()) {
            Optional<TaskRow> task = leased.isWhole()
                    ? Optional.of(leased)
                    : hold.fit(
                            leased.flow(),
                            () -> node.store.findTask(leased.id()),
                            found -> found.map(TaskRow::bytes).orElse(0L));
            return task.filter(
                            whole -> leased.lease().token().equals(whole.state().token()))
                    .map(whole -> typeOf(whole).run(new Run(whole, hold, mayRunInline(whole))))
                    .orElse(false);
        }
    }

    private ChoreType<?> typeOf(TaskRow task) {
        String name = Chore.nameOf(task);
        return Optional.ofNullable(typesByName.get(name))
                .orElseThrow(() -> new NotUnderstood("there is no chore " + Json.quote(name)));
    }

    private boolean deliver(ChoreContext run, Chore.Deliver chore) {
        boolean inline = mayRunInline(run.task());
        Sender flow = new Sender(Grant.Kind.FLOW, run.task().flow(), chore.confinedTo());
        chore.events()
                .forEach(event ->
                        events.send(event, flow, false, () -> Request.ofEngine().inlineOnlyIf(inline)));
        Chore.Deliver.Senders senders = chore.senders();
        if (senders != null) {
            senders.entries()
                    .forEach(entry ->
                            run.decide(facts -> BroadcastDecisions.release(facts, senders.instanceId(), entry)));
        }
        return run.finish();
    }

    private static boolean finishCancelling(ChoreContext run, Chore.FinishCancelling chore) {
        run.decide(facts -> InstanceDecisions.catchUp(facts, chore.instanceId()));
        return run.finish();
    }

    /** One that is younger than both this node and a lease has outlived no node, and is spared the read. */
    private boolean mayRunInline(TaskRow task) {
        return task.createdAt() > Math.max(node.startedAt, node.now() - node.settings.lease.toMillis())
                || !decider.decide(Request.ofEngine(), facts -> Deaths.isSuspect(facts, task));
    }

    private final class Run implements ChoreContext {
        private final TaskRow task;
        private final Room.Hold hold;
        private final boolean runsInline;

        Run(TaskRow task, Room.Hold hold, boolean runsInline) {
            this.task = task;
            this.hold = hold;
            this.runsInline = runsInline;
        }

        @Override
        public TaskRow task() {
            return task;
        }

        @Override
        public QueryRepository store() {
            return node.store;
        }

        @Override
        public <T> T decide(Function<Facts, Decision<T>> decision) {
            return decider.decide(Request.ofEngine().inlineOnlyIf(runsInline), decision);
        }

        @Override
        public <T> T decideAndHold(Function<Facts, Decision<T>> decision, ToLongFunction<T> bytesOf) {
            return hold.fit(task.flow(), () -> decide(decision), bytesOf);
        }

        @Override
        public boolean conclude(Function<Facts, Decision<Boolean>> decision) {
            return decider.decide(Request.about(task, null).inlineOnlyIf(runsInline), decision);
        }

        @Override
        public <T> void forEach(List<T> items, Consumer<T> work) {
            node.threads.forEach(items, work);
        }

        @Override
        public <T> T inTurn(String name, Supplier<T> work) {
            return lanes.inside(name, work);
        }
    }
}
