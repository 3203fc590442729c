package dev.sluice.acceptance.simulation;

import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.format.FlowReader;
import dev.sluice.internal.store.memory.MemoryRepository;
import dev.sluice.internal.store.memory.MemoryStore;
import dev.sluice.testkit.ManualClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What all parts of one simulation share. */
final class World {
    final ManualClock clock = new ManualClock();
    final MemoryStore database = new MemoryStore(clock);

    /** The store with no faults and no pauses, for checks. */
    final MemoryRepository store = database.open();

    final Dice dice;
    final Weather weather;
    final Baton baton;
    final Totals totals;

    /** Null in most seeds, where history is kept for ever. */
    final Duration keepHistory;

    /** Applications choose no ids where instances are erased wholesale, as a repeated start would rightly use one again. */
    final boolean choosesIds;

    final List<SimulatedNode> nodes = new ArrayList<>();
    /** Those that a node took through a rollout before it had read the store's format, and so without a record of that. */
    final Set<String> withGapsInHistory = new HashSet<>();

    final List<String> trace = new ArrayList<>();

    private final Map<String, FlowDefinition> definitions = new HashMap<>();

    World(long seed, Totals totals) {
        this.dice = new Dice(seed);
        this.weather = new Weather(dice);
        this.baton = new Baton(dice, weather);
        this.totals = totals;
        this.keepHistory = dice.chance(0.25) ? Duration.ofMillis(dice.oneOf(1, 5_000, 30_000)) : null;
        this.choosesIds = keepHistory == null && dice.chance(0.85);
    }

    long now() {
        return clock.millis();
    }

    /** Definitions never change, so all nodes and replays share them. */
    FlowDefinition definition(String content) {
        return definitions.computeIfAbsent(content, new FlowReader(SimulatedNode.LIMITS)::readStored);
    }

    void note(String line) {
        trace.add(baton.moves() + " +" + (now() - ManualClock.START.toEpochMilli()) + "ms " + line);
    }

    /** Runs a check from within the engine's code, which must not get to catch its failure. */
    void check(Runnable check) {
        try {
            check.run();
        } catch (AssertionError | RuntimeException e) {
            baton.fail(e);
        }
    }
}
