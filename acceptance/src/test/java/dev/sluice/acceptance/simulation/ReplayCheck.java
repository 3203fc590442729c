package dev.sluice.acceptance.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.history.Entry;
import dev.sluice.internal.history.Input;
import dev.sluice.internal.history.InstanceEntry;
import dev.sluice.internal.history.Recorded;
import dev.sluice.internal.history.StepEntry;
import dev.sluice.internal.history.StoredHistory;
import dev.sluice.internal.instance.VisitRows;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.replay.Replay;
import dev.sluice.internal.replay.Sandbox;
import dev.sluice.internal.replay.Versions;
import dev.sluice.internal.state.FlowState;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.state.StoredVersion;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.query.InstanceFilter;
import dev.sluice.internal.store.query.QueryRepository;
import dev.sluice.internal.store.row.OutboxRow;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/** Every instance, run again from its history alone, takes the same paths and has the same variables. */
final class ReplayCheck {
    private ReplayCheck() {}

    static void check(World world) {
        Map<String, Versions> flows = new HashMap<>();
        for (InstanceTable table : InstanceTable.values()) {
            world.store
                    .searchInstances(table, new InstanceFilter(), null, 10_000)
                    .forEach(row ->
                            check(world, flows.computeIfAbsent(row.flow(), flow -> versionsOf(world, flow)), row));
        }
    }

    private static Versions versionsOf(World world, String flow) {
        Map<Integer, FlowDefinition> read = new HashMap<>();
        IntFunction<FlowDefinition> definitions = version -> read.computeIfAbsent(
                version,
                unread -> world.definition(StoredVersion.of(world.store
                                .findDocument(Names.definition(flow, version))
                                .orElseThrow())
                        .content()));
        return new Versions(
                flow,
                SimulatedNode.LIMITS,
                definitions,
                world.store.findDocument(Names.renames(flow)),
                FlowState.of(world.store.findDocument(Names.flow(flow)).orElseThrow())
                        .canUndo());
    }

    private static void check(World world, Versions versions, InstanceRow real) {
        if (world.withGapsInHistory.contains(real.id())) {
            world.totals.count("instances left out of the replay");
            return;
        }
        Sandbox sandbox = new Sandbox(versions, real);
        Replay replay = new Replay(sandbox, Replay.Listener.NONE);
        for (OutboxRow row : world.store.findOutbox(real.id(), 0, 100_000)) {
            List<Entry> recorded =
                    StoredHistory.read(row.body()).stream().map(Recorded::entry).toList();
            recorded.stream()
                    .filter(Input.class::isInstance)
                    .forEach(input -> world.totals.count("replayed: " + StoredHistory.typeOf(input.getClass())));
            List<Object> again = courseOf(replay.run(row.time(), recorded).stream()
                    .flatMap(commit -> commit.events().stream())
                    .toList());
            Promise.REPLAY.require(again.equals(courseOf(recorded)), "%s gives %s", row, again);
        }
        List<Object> state = stateOf(world.store, real.id());
        List<Object> replayed = stateOf(sandbox.store(), real.id());
        Promise.REPLAY.require(state.equals(replayed), "%s is at %s, but its replay at %s", real.id(), state, replayed);
        world.totals.count("instances replayed");
        RehearsalCheck.check(world, versions, real);
    }

    /** Visits that end together do so in the order of their ids, which a replay makes up anew. */
    private static List<Object> courseOf(List<Entry> entries) {
        List<Entry> inOrder = entries.stream()
                .filter(entry -> entry instanceof Input.Entered
                        || entry instanceof StepEntry.Finished
                        || entry instanceof StepEntry.ChoiceResolved
                        || entry instanceof StepEntry.DecisionMade
                        || entry instanceof StepEntry.ErrorCaught
                        || entry instanceof StepEntry.ErrorRaised
                        || entry instanceof StepEntry.ForkResolved
                        || entry instanceof StepEntry.ConditionMet
                        || entry instanceof StepEntry.Undoable
                        || entry instanceof StepEntry.UndoAwaiting
                        || entry instanceof StepEntry.UndoStarted
                        || entry instanceof StepEntry.Undone
                        || entry instanceof InstanceEntry.Migrated
                        || entry instanceof InstanceEntry.Finished
                        || entry instanceof InstanceEntry.VariablesChanged)
                .toList();
        return List.of(
                inOrder.stream()
                        .map(entry -> Json.read(Json.write(entry), JsonNode.class))
                        .toList(),
                entries.stream()
                        .filter(StepEntry.Interrupted.class::isInstance)
                        .map(Entry::toString)
                        .sorted()
                        .toList());
    }

    private static List<Object> stateOf(QueryRepository store, String id) {
        InstanceRow row = store.findInstance(InstanceTable.LIVE, id)
                .or(() -> store.findInstance(InstanceTable.FINISHED, id))
                .orElseThrow();
        List<String> visits = store.findTasksOfInstances(List.of(id)).stream()
                .filter(VisitRows::standsForVisit)
                .map(task -> task.kind() + " " + Visit.of(task).step + " "
                        + Visit.of(task).route.trail()
                        + (Visit.of(task).frame == null ? "" : " " + Visit.of(task).input))
                .sorted()
                .toList();
        return List.of(
                row.head().version(),
                row.endedAt() == null ? "live" : row.head().status(),
                Json.parseValues(row.variables()),
                visits);
    }
}
