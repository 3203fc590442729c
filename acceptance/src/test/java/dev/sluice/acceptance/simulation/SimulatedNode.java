package dev.sluice.acceptance.simulation;

import dev.sluice.Limits;
import dev.sluice.Sluice;
import dev.sluice.internal.api.Engine;
import dev.sluice.internal.runtime.Node;
import dev.sluice.internal.runtime.relay.Relay;
import dev.sluice.internal.runtime.support.Ids;
import dev.sluice.internal.runtime.support.NodeBase;
import dev.sluice.internal.runtime.support.NodeSettings;
import dev.sluice.internal.store.EngineRepository;
import dev.sluice.internal.store.row.StoreException;
import dev.sluice.internal.store.row.StoreFormat;
import dev.sluice.internal.store.unit.CommitResult;
import dev.sluice.internal.store.unit.InstanceChange;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;

/** One life of one node: the real engine, with its store, threads and background loops in the hands of the seed. */
final class SimulatedNode {
    /** The background loops of a running node. One round of each can be under way at a time. */
    enum Upkeep {
        POLL,
        RENEW,
        TAKE_OVER,
        FOLD,
        CLEAN,
        RETAIN,
        RELAY
    }

    private static final class Waiting {
        final UnitOfWork unit;
        CommitResult result;

        Waiting(UnitOfWork unit) {
            this.unit = unit;
        }
    }

    static final Duration LEASE = Duration.ofSeconds(10);

    /** Nobody ever waits for room, which would be done while holding the baton, and would depend on the JVM. */
    private static final long HEAP_BYTES = 1L << 50;

    // This limit goes by the machine's clock.
    static final Limits LIMITS = Limits.defaults().with(Limits.Name.EXPRESSION_MILLIS, Integer.MAX_VALUE);

    final String name;
    final Sluice api;
    private final World world;
    private final Checker checker;
    private final Node node;
    private final List<Waiting> waiting = new ArrayList<>();
    private final Set<Upkeep> underWay = EnumSet.noneOf(Upkeep.class);
    private boolean crashed;

    SimulatedNode(World world, Checker checker, boolean hasAllHandlers) {
        this.world = world;
        this.checker = checker;
        Ids ids = new Ids(world::now, new SplittableRandom(world.dice.nextSeed()));
        name = ids.node();
        NodeSettings settings = new NodeSettings();
        settings.lease = LEASE;
        settings.keepHistory = world.keepHistory;
        settings.isConcurrencyStrict = true;
        settings.concurrency = world.dice.oneOf(1, 3, 256);
        settings.limits = LIMITS;
        settings.storedFlows = world::definition;
        for (String handler : ScriptedHandler.NAMES) {
            if (hasAllHandlers || world.dice.chance(0.7)) {
                settings.handlers.put(
                        handler, checker.throttles.watching(name, new ScriptedHandler(world, checker, name, handler)));
            }
        }
        if (checker.sink.isInUse) {
            settings.sinks.put(SinkCheck.NAME, checker.sink);
            settings.sinkTypes.put(SinkCheck.NAME, List.of());
        }
        EngineRepository store = FaultyStore.open(world, checker, name, this::crash);
        node = new Node(
                settings,
                new NodeBase.World(
                        store,
                        unit -> commit(store, unit),
                        world::now,
                        ids,
                        new SimulatedThreads(world.baton, name),
                        HEAP_BYTES));
        api = Engine.on(node);
    }

    /** One node does this for all, so that the others have to find out from a failed guard. */
    void registerSinks() {
        node.registerSinks();
    }

    void crash() {
        crashed = true;
        checker.throttles.crashed(name);
        world.baton.kill(name);
        world.totals.count("crashes");
        world.note(name + " crashes");
    }

    boolean hasCrashed() {
        return crashed;
    }

    void begin(Upkeep upkeep) {
        if (!crashed && underWay.add(upkeep)) {
            world.baton.spawn(name, () -> {
                try {
                    switch (upkeep) {
                        case POLL -> node.poll();
                        case RENEW -> node.renewLeases();
                        case TAKE_OVER -> node.takeBackExpiredLeases();
                        case RELAY -> node.relays.values().forEach(Relay::deliverSome);
                        case RETAIN -> node.eraseOldInstances();
                        case FOLD -> node.foldCounters();
                        case CLEAN -> node.deleteExpiredDocuments();
                    }
                } catch (StoreException e) {
                    world.note(name + " gives up a round of " + upkeep);
                }
                underWay.remove(upkeep);
            });
        }
    }

    /** Group commit: the unit goes alone, takes along those that wait, or is taken along. */
    private CommitResult commit(EngineRepository store, UnitOfWork unit) {
        checker.throttles.asked(unit);
        checker.priorities.asks(unit);
        // A real node reads the format as it opens. All but the first of these learn it with their first definition.
        if (node.format.known() != StoreFormat.NEWEST
                && unit.instance() instanceof InstanceChange.Update update
                && update.shift() != null
                && update.shift().rollout() > unit.seen().rollout()) {
            world.withGapsInHistory.add(update.id());
        }

        if (ChoreCheck.isOfAChore(unit.history()) && world.dice.chance(world.weather.freezes())) {
            freeze();
        }
        Waiting own = new Waiting(unit);
        waiting.add(own);
        world.baton.pause();
        if (!waiting.contains(own)) {
            world.baton.await(() -> own.result != null);
            return own.result;
        }
        List<Waiting> group = world.dice.chance(0.5) ? List.copyOf(waiting) : List.of(own);
        waiting.removeAll(group);
        if (group.size() > 1) {
            world.totals.count("groups of several units");
        }
        List<CommitResult> results =
                store.commitWork(group.stream().map(member -> member.unit).toList());
        for (int i = 0; i < group.size(); i++) {
            group.get(i).result = results.get(i);
            if (results.get(i) instanceof CommitResult.Conflict conflict && conflict.guard() != null) {
                world.totals.count(
                        "failed guard: " + conflict.guard().getClass().getSimpleName());
            }
        }
        return own.result;
    }

    private void freeze() {
        world.totals.count("nodes that stood still past a chore's lease");
        world.note(name + " stands still");
        world.clock.advance(LEASE.plusMillis(1));
        world.nodes.stream().filter(other -> !other.equals(this)).forEach(other -> other.begin(Upkeep.TAKE_OVER));
        world.baton.stall();
    }
}
