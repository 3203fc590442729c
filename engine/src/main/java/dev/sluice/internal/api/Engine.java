package dev.sluice.internal.api;

import dev.sluice.Actor;
import dev.sluice.Batches;
import dev.sluice.Connectors;
import dev.sluice.Events;
import dev.sluice.FailedRequests;
import dev.sluice.Flows;
import dev.sluice.Grant;
import dev.sluice.Grants;
import dev.sluice.InTransaction;
import dev.sluice.Incidents;
import dev.sluice.Instance;
import dev.sluice.Instances;
import dev.sluice.Sluice;
import dev.sluice.Source;
import dev.sluice.Tasks;
import dev.sluice.Throttles;
import dev.sluice.Upgrade;
import dev.sluice.internal.api.gauges.NodeGauges;
import dev.sluice.internal.api.instance.BatchesApi;
import dev.sluice.internal.api.instance.InstancesApi;
import dev.sluice.internal.api.request.Caller;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.decision.Rights;
import dev.sluice.internal.runtime.Node;
import dev.sluice.internal.runtime.RunningNode;
import dev.sluice.internal.runtime.support.NodeSettings;
import dev.sluice.internal.runtime.support.Room;
import dev.sluice.internal.state.Sender;
import dev.sluice.internal.store.StoreSource;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** {@link Sluice} on a node. */
public final class Engine implements Sluice, Internals {
    private final Caller caller;
    private final Life life;

    /** What all the views of one node share. */
    private record Life(Runnable start, BooleanSupplier isReady, Runnable close) {}

    private Engine(Caller caller, Life life) {
        this.caller = caller;
        this.life = life;
    }

    public static Sluice open(StoreSource store, NodeSettings settings) {
        RunningNode running = RunningNode.open(store, settings);
        Caller caller = new Caller(running.node(), null);
        Queue<Source> started = new ConcurrentLinkedQueue<>();
        Runnable start = () -> {
            if (running.start()) {
                settings.sources.forEach((name, source) -> {
                    source.start(name, new EventsApi(caller, new Sender(Grant.Kind.SOURCE, name, null)));
                    started.add(source);
                });
            }
        };
        Engine engine = new Engine(caller, new Life(start, running::isReady, () -> {
            try (running) {
                running.node().telemetry.instruments.stopObserving();
                Stream.generate(started::poll).takeWhile(Objects::nonNull).forEach(Source::close);
            }
        }));
        ThrottlesApi throttles = new ThrottlesApi(caller);
        NodeGauges.observeAll(engine, running.node(), () -> throttles.isAnyKnown() ? throttles.list() : List.of());
        try {
            new ThrottlesApi(caller).configure();
            engine.flows().load(settings.flows);
        } catch (RuntimeException e) {
            engine.close();
            throw e;
        }
        return engine;
    }

    /** The API of a node that something else drives and closes. */
    public static Sluice on(Node node) {
        return new Engine(new Caller(node, null), new Life(() -> {}, () -> true, () -> {}));
    }

    @Override
    public Node node() {
        return caller.node();
    }

    @Override
    public Sluice answeringWithin(Room.Hold hold) {
        return new Engine(new Caller(caller.node(), caller.rights(), hold), life);
    }

    @Override
    public Sluice actingWith(Rights rights) {
        Optional.ofNullable(rights.name()).ifPresent(name -> caller.bounds().name("author", name));
        return new Engine(new Caller(caller.node(), rights, caller.hold()), life);
    }

    @Override
    public Instance await(String instanceId, Duration atMost, BooleanSupplier isAbandoned) {
        return new InstancesApi(caller).await(instanceId, atMost, isAbandoned);
    }

    @Override
    public Flows flows() {
        return new FlowsApi(caller);
    }

    @Override
    public Instances instances() {
        return new InstancesApi(caller);
    }

    @Override
    public Batches batches() {
        return new BatchesApi(caller);
    }

    @Override
    public Tasks tasks() {
        return new TasksApi(caller);
    }

    @Override
    public Events events() {
        return new EventsApi(caller);
    }

    @Override
    public Incidents incidents() {
        return new IncidentsApi(caller);
    }

    @Override
    public Throttles throttles() {
        return new ThrottlesApi(caller);
    }

    @Override
    public Connectors connectors() {
        return new ConnectorsApi(caller);
    }

    @Override
    public Upgrade upgrade() {
        return new UpgradeApi(caller.node().store, caller.node().format, caller.rights());
    }

    @Override
    public InTransaction within(AutoCloseable transaction) {
        return new InTransactionApi(caller, Objects.requireNonNull(transaction, "transaction"));
    }

    @Override
    public FailedRequests failedRequests() {
        return new FailedRequestsApi(caller);
    }

    @Override
    public Sluice actingAs(String author) {
        return actingWith(caller.rights().named(author));
    }

    @Override
    public Sluice actingAs(Actor actor) {
        Rights rights = Rights.of(actor);
        if (!caller.rights().reach().includes(rights.reach())) {
            throw Rejections.forbidden(
                    "A caller that is confined to " + caller.rights().reach() + " cannot act for " + rights.reach());
        }
        return actingWith(rights);
    }

    @Override
    public Grants grants() {
        return new GrantsApi(caller);
    }

    @Override
    public void start() {
        life.start().run();
    }

    @Override
    public boolean isReady() {
        return life.isReady().getAsBoolean();
    }

    @Override
    public void close() {
        life.close().run();
    }
}
