package dev.sluice.acceptance.simulation;

import dev.sluice.BatchRun;
import dev.sluice.FlowFile;
import dev.sluice.InFlight;
import dev.sluice.Sluice;
import dev.sluice.acceptance.simulation.SimulatedNode.Upkeep;
import dev.sluice.internal.operation.Deaths;
import dev.sluice.internal.state.InstanceBody;
import dev.sluice.internal.store.instance.InstanceStatus;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.Shelf;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;

/** One seed: a few nodes on one store go through a storm, and are then left to recover. */
final class Simulation {

    private static final int MOST_ACTIVITIES = 25;
    private static final int MOST_MOVES = 300_000;
    private static final String PAUSED_BY_A_BATCH = "changed by a batch: " + BatchRun.Kind.PAUSE;
    private static final List<Upkeep> UPKEEP = List.of(
            Upkeep.POLL,
            Upkeep.POLL,
            Upkeep.POLL,
            Upkeep.POLL,
            Upkeep.POLL,
            Upkeep.POLL,
            Upkeep.TAKE_OVER,
            Upkeep.TAKE_OVER,
            Upkeep.RENEW);

    final World world;
    final Checker checker;
    final List<FlowGenerator> flows = new ArrayList<>();
    private final Dice dice;
    private final Operators operators;
    private final List<SimulatedNode> nodes;
    private final TaskDoers doers;

    private Simulation(long seed, Totals totals) {
        world = new World(seed, totals);
        dice = world.dice;
        nodes = world.nodes;
        checker = new Checker(world);
        doers = new TaskDoers(world, checker);
        List<String> keys = List.of("first", "second", "third").subList(0, dice.oneOf(1, 2, 2, 3));
        for (int i = 0; i < keys.size(); i++) {
            flows.add(new FlowGenerator(dice.nextSeed(), keys.get(i), keys.subList(i + 1, keys.size())));
        }
        operators = new Operators(world, checker, flows);
        for (int i = dice.between(2, 3); i > 0; i--) {
            nodes.add(new SimulatedNode(world, checker, nodes.isEmpty()));
        }
    }

    /** Gives all that happened, line by line. */
    static List<String> run(long seed, Totals totals) {
        return run(seed, totals, simulation -> {});
    }

    /** {@code atRest} is run once the nodes have recovered, while instances are still waiting. */
    static List<String> run(long seed, Totals totals, Consumer<Simulation> atRest) {
        // Among virtual threads the baton changes hands without a call to the operating system.
        try {
            return CompletableFuture.supplyAsync(
                            () -> new Simulation(seed, totals).play(seed, atRest), Thread::startVirtualThread)
                    .join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof SeedFailure failure
                    ? failure
                    : new SeedFailure(seed, List.of(), e.getCause());
        }
    }

    /** Makes a request in calm weather, and returns once nothing is left to do. */
    void ask(Consumer<Sluice> request) {
        SimulatedNode node = dice.pick(nodes);
        world.baton.spawn(node.name, () -> request.accept(node.api));
        settle();
    }

    private List<String> play(long seed, Consumer<Simulation> atRest) {
        EngineLog log = EngineLog.watch(world.baton);
        try {
            world.weather.beCalm(true);
            world.baton.spawn(nodes.getFirst().name, nodes.getFirst()::registerSinks);
            runDry();
            ask(api -> flows.forEach(flow -> api.flows().publish(FlowFile.of(flow.nextVersion(dice)), InFlight.KEEP)));
            ask(checker.throttles::change);
            storm();
            recover();
            ask(api -> IndexCheck.check(world, checker, api));
            atRest.accept(this);
            if (dice.chance(0.2)) {
                clear();
            }
            ReplayCheck.check(world);
            lookBack();
            RehearsalCheck.requireNoOrphans(world);
            world.totals.count("seeds");
            world.totals.add("checksum of the traces", world.trace.hashCode() & 0xffff);
            world.totals.add("moves", world.baton.moves());
            return world.trace;
        } catch (AssertionError | RuntimeException e) {
            throw new SeedFailure(seed, world.trace, e);
        } finally {
            world.baton.close();
            log.close();
        }
    }

    private void storm() {
        world.weather.beCalm(false);
        List<String> keys = flows.stream().map(flow -> flow.key).toList();
        Applications applications = new Applications(dice, checker, keys, world.choosesIds);
        Clients clients = new Clients(
                world,
                applications,
                doers,
                operators,
                new Repairers(world, checker, applications, keys),
                new Batchers(world, checker, keys));
        double eagerness = dice.oneOf(0.05, 0.1, 0.25);
        for (int requestsLeft = dice.oneOf(15, 20, 25, 50); requestsLeft > 0; ) {
            boolean isIdle = !move();
            nodes.replaceAll(node ->
                    node.hasCrashed() ? new SimulatedNode(world, checker, node.equals(nodes.getFirst())) : node);
            if (world.baton.activities() > MOST_ACTIVITIES || !dice.chance(isIdle ? 0.5 : eagerness)) {
                continue;
            }
            int roll = dice.between(1, 100);
            if (roll <= 35) {
                clients.callOn(dice.pick(nodes));
                requestsLeft--;
            } else if (roll <= 42 && checker.sink.isInUse) {
                dice.pick(nodes).begin(Upkeep.RELAY);
            } else if (roll <= 50 && world.keepHistory != null) {
                dice.pick(nodes).begin(Upkeep.RETAIN);
            } else if (roll <= 80) {
                dice.pick(nodes).begin(dice.pick(UPKEEP));
            } else if (roll <= 83) {
                dice.pick(nodes).begin(dice.oneOf(Upkeep.FOLD, Upkeep.CLEAN));
            } else {
                world.clock.advance(Duration.ofMillis(dice.between(1, dice.oneOf(3, 1_000, 5_000, 15_000, 30_000))));
            }
        }
    }

    private void recover() {
        world.weather.beCalm(true);
        world.note("the storm is over");
        settle();
        doers.answerLateTwice();
        settle();
        ask(checker.throttles::leaveOnePlace);
        // Past the leases of the dead, and those that were taken by claims whose answers were lost.
        world.clock.advance(SimulatedNode.LEASE.plusMillis(1));
        settle();
        outwaitSuspects();
        long pausedByBatches = world.totals.of(PAUSED_BY_A_BATCH);
        ask(this::letAllGoOn);
        // A batch that had been put off has only now had its turn.
        if (world.totals.of(PAUSED_BY_A_BATCH) > pausedByBatches) {
            ask(this::letAllGoOn);
        }
        RestCheck.check(world, checker);
    }

    private void letAllGoOn(Sluice api) {
        flows.stream()
                .filter(flow -> checker.flow(flow.key).isStopped())
                .forEach(flow -> api.flows().start(flow.key));
        checker.live().stream()
                .filter(instance -> instance.is(InstanceStatus.PAUSED))
                .toList()
                .forEach(instance -> api.instances().resume(instance.id()));
    }

    /** A task that has outlived several leases is put off for seconds, and a chore at last for minutes. */
    private void outwaitSuspects() {
        long deaths = world.store.scanDocuments(Shelf.RECEIPTS, "deaths/", null, 1_000).stream()
                .mapToLong(Document::revision)
                .max()
                .orElse(0);
        world.totals.add("seeds with a task that outlived several leases", deaths > 1 ? 1 : 0);
        if (deaths > 1) {
            world.clock.advance(deaths < Deaths.TOO_MANY ? ShapeCheck.LONGEST_PAUSE : Duration.ofMinutes(5));
        }
    }

    /** Cancelling always works, and leaves nothing behind. */
    private void clear() {
        while (!checker.live().isEmpty()) {
            ask(api -> checker.live().stream()
                    .filter(instance -> !isCalled(instance))
                    .toList()
                    .forEach(root -> operators.cancel(api, root.id())));
            RestCheck.check(world, checker);
        }
    }

    /** A child that is undoing outlives its call. */
    private boolean isCalled(Snapshot instance) {
        InstanceBody.Parent parent = InstanceBody.of(instance.row()).parent();
        return parent != null && world.store.findTask(parent.callId()).isPresent();
    }

    /** A fold has the counters checked. */
    private void lookBack() {
        nodes.getFirst().begin(Upkeep.FOLD);
        if (checker.sink.isInUse) {
            ask(api -> world.totals.add(
                    "streams that were parked", api.connectors().replayParked(SinkCheck.NAME)));
        }
        long commits;
        do {
            commits = checker.commits();
            nodes.getFirst().begin(Upkeep.RELAY);
            runDry();
        } while (checker.commits() != commits);
        checker.sink.requireAllDelivered();
        if (world.keepHistory != null) {
            world.clock.advance(world.keepHistory.plusMillis(1));
            nodes.getFirst().begin(Upkeep.RETAIN);
            runDry();
            checker.erasures.requireNoneOverdue();
        }
    }

    private void settle() {
        long commits;
        do {
            commits = checker.commits();
            runDry();
            for (Upkeep upkeep : List.of(Upkeep.TAKE_OVER, Upkeep.POLL)) {
                nodes.forEach(node -> node.begin(upkeep));
                runDry();
            }
        } while (checker.commits() != commits);
    }

    private void runDry() {
        while (world.baton.activities() > 0) {
            Promise.REST.require(move(), "%s activities wait for each other", world.baton.activities());
        }
    }

    private boolean move() {
        Promise.REST.require(world.baton.moves() < MOST_MOVES, "there is no end after %s moves", MOST_MOVES);
        return world.baton.move();
    }
}
