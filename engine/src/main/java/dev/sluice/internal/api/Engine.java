package dev.sluice.internal.api;

import dev.sluice.Connectors;
import dev.sluice.Events;
import dev.sluice.Flows;
import dev.sluice.Incidents;
import dev.sluice.Instances;
import dev.sluice.Sluice;
import dev.sluice.Source;
import dev.sluice.Tasks;
import dev.sluice.internal.runtime.Node;
import dev.sluice.internal.runtime.NodeSettings;
import dev.sluice.internal.runtime.RunningNode;
import dev.sluice.internal.store.StoreSource;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** {@link Sluice} on a node. */
public final class Engine implements Sluice {
    private final Caller caller;
    private final BooleanSupplier ready;
    private final Runnable close;

    private Engine(Caller caller, BooleanSupplier ready, Runnable close) {
        this.caller = caller;
        this.ready = ready;
        this.close = close;
    }

    public static Sluice start(StoreSource store, NodeSettings settings) {
        RunningNode running = RunningNode.start(store, settings);
        Runnable stopObserving = new ConnectorsApi(running.node()).observe();
        Queue<Source> started = new ConcurrentLinkedQueue<>();
        Engine engine = new Engine(new Caller(running.node(), null), running::isReady, () -> {
            try (running) {
                stopObserving.run();
                Stream.generate(started::poll).takeWhile(Objects::nonNull).forEach(Source::close);
            }
        });
        try {
            engine.flows().load(settings.flows);
            settings.sources.forEach((name, source) -> {
                source.start(name, engine.events());
                started.add(source);
            });
        } catch (RuntimeException e) {
            engine.close();
            throw e;
        }
        return engine;
    }

    /** The API of a node that something else drives and closes. */
    public static Sluice on(Node node) {
        return new Engine(new Caller(node, null), () -> true, () -> {});
    }

    public Node node() {
        return caller.node();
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
    public Connectors connectors() {
        return new ConnectorsApi(caller.node());
    }

    @Override
    public Sluice actingAs(String author) {
        return new Engine(new Caller(caller.node(), caller.bounds().name("author", author)), ready, close);
    }

    @Override
    public boolean isReady() {
        return ready.getAsBoolean();
    }

    @Override
    public void close() {
        close.run();
    }
}
