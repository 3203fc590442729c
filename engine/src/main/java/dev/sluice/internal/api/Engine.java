package dev.sluice.internal.api;

import dev.sluice.Events;
import dev.sluice.Flows;
import dev.sluice.Incidents;
import dev.sluice.Instances;
import dev.sluice.Sluice;
import dev.sluice.Tasks;
import dev.sluice.internal.runtime.Node;
import dev.sluice.internal.runtime.NodeSettings;
import dev.sluice.internal.runtime.RunningNode;
import dev.sluice.internal.store.StoreSource;
import org.jspecify.annotations.Nullable;

/** {@link Sluice} on a node. */
public final class Engine implements Sluice {
    private final Caller caller;
    private final @Nullable RunningNode running;

    private Engine(Caller caller, @Nullable RunningNode running) {
        this.caller = caller;
        this.running = running;
    }

    public static Sluice start(StoreSource store, NodeSettings settings) {
        RunningNode running = RunningNode.start(store, settings);
        return new Engine(new Caller(running.node(), null), running);
    }

    /** The API of a node that something else drives and closes. */
    public static Sluice on(Node node) {
        return new Engine(new Caller(node, null), null);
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
    public Sluice actingAs(String author) {
        return new Engine(new Caller(caller.node(), caller.bounds().name("author", author)), running);
    }

    @Override
    public boolean isReady() {
        return running == null || running.isReady();
    }

    @Override
    public void close() {
        if (running != null) {
            running.close();
        }
    }
}
