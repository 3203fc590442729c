package dev.sluice.acceptance.simulation;

import static dev.sluice.acceptance.simulation.Promise.COUNTERS;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.state.Counters;
import dev.sluice.internal.state.TaskList;
import dev.sluice.internal.store.commit.Changes;
import dev.sluice.internal.store.query.IncidentFilter;
import dev.sluice.internal.store.row.Parcel;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.task.TaskKind;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Counts for itself what a flow's metrics count, and compares whenever counters are folded. */
final class CounterCheck {
    private final World world;
    private final Map<String, Map<String, Long>> pastByFlow = new HashMap<>();

    CounterCheck(World world) {
        this.world = world;
    }

    void add(Transition transition) {
        transition
                .entries("step.finished")
                .forEach(entry -> count(transition.flow().key, Counters.STEP_FINISHED + entry.step()));
        if (!transition.after().isLive()) {
            count(
                    transition.flow().key,
                    Counters.ended(transition.after().row().head().status()));
        }
    }

    void apply(String flow, Transition.Entry event) {
        if (event.is("event.dropped")) {
            count(flow, Counters.DROPPED_EVENTS);
        }
    }

    void check(Changes changes, Checker checker) {
        Stream.concat(changes.newDocuments().stream(), changes.rows().putDocuments().stream())
                .filter(document -> document.key().shelf() == Shelf.COUNTER_TOTALS
                        && !document.id().equals(Parcel.SINKS)
                        && !document.id().startsWith(TaskList.LENGTHS))
                .forEach(total -> compare(total.id(), checker));
    }

    private void compare(String flow, Checker checker) {
        Map<String, Long> expected = new TreeMap<>(pastByFlow.getOrDefault(flow, Map.of()));
        for (Snapshot instance : checker.live()) {
            if (instance.flow().equals(flow)) {
                expected.merge(Counters.VERSION_ACTIVE + instance.version(), 1L, Long::sum);
                instance.stays().stream()
                        .filter(stay ->
                                stay.countsAtItsStep() && (!stay.is(TaskKind.ENTRY) || stay.visit().incident != null))
                        .forEach(stay -> expected.merge(Counters.STEP_ACTIVE + stay.step(), 1L, Long::sum));
            }
        }
        IncidentFilter open = new IncidentFilter();
        open.flow = flow;
        open.open = true;
        world.store
                .searchIncidents(open, null, 10_000)
                .forEach(incident -> expected.merge(Counters.STEP_INCIDENTS + incident.step(), 1L, Long::sum));
        Map<String, Long> stored = stored(flow);
        COUNTERS.require(stored.equals(expected), "flow %s has %s, and should have %s", flow, stored, expected);
    }

    private Map<String, Long> stored(String flow) {
        Map<String, Long> sums = new TreeMap<>();
        Stream.concat(
                        world.store.findDocument(Shelf.COUNTER_TOTALS.key(flow)).stream(),
                        world.store.scanDocuments(Shelf.COUNTER_DELTAS, flow + "/", null, 100_000).stream())
                .forEach(document -> Json.read(document.body(), JsonNode.class)
                        .forEachEntry((name, count) -> sums.merge(name, count.asLong(), Long::sum)));
        sums.entrySet()
                .removeIf(sum -> sum.getValue() == 0
                        || sum.getKey().startsWith("rollout.")
                        || sum.getKey().startsWith(Counters.BATCH_DONE));
        return sums;
    }

    private void count(String flow, String counter) {
        pastByFlow.computeIfAbsent(flow, key -> new HashMap<>()).merge(counter, 1L, Long::sum);
    }
}
