package dev.sluice.internal.runtime.repair;

import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.flow.Step;
import dev.sluice.internal.history.Entry;
import dev.sluice.internal.history.Input;
import dev.sluice.internal.history.InstanceEntry;
import dev.sluice.internal.history.RawJson;
import dev.sluice.internal.history.Recorded;
import dev.sluice.internal.history.StepEntry;
import dev.sluice.internal.history.StoredHistory;
import dev.sluice.internal.operation.RepairDecisions;
import dev.sluice.internal.runtime.commit.Catalog;
import dev.sluice.internal.runtime.support.NodeBase;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.VariableDelta;
import dev.sluice.internal.store.row.Batch;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out from a finished instance's history what a new one is to begin with. */
public final class Restarts {
    private static final int ROWS_AT_ONCE = 100;

    private final NodeBase node;
    private final Catalog catalog;

    public Restarts(NodeBase node, Catalog catalog) {
        this.node = node;
        this.catalog = catalog;
    }

    /** The decision that creates the instance, with the first variables of the old one or those that it last had on reaching {@code at}. */
    public Function<Facts, UnitOfWork> of(InstanceRow old, @Nullable String at) {
        if (old.endedAt() == null) {
            throw Rejections.badRequest("The instance has not ended; move it, or cancel it first");
        }
        Map<String, String> variables = at == null ? firstVariables(old) : variablesOnReaching(old, at);
        String id = node.ids.next();
        return facts -> RepairDecisions.restart(facts, old, id, at, variables);
    }

    private Map<String, String> firstVariables(InstanceRow old) {
        return historyOf(old, 1)
                .findFirst()
                .map(first -> RawJson.textsOf(((InstanceEntry.Started) first).variables()))
                .orElseThrow(() -> Rejections.noInstance(old.id()));
    }

    private Map<String, String> variablesOnReaching(InstanceRow old, String at) {
        Set<String> names = namesOf(old.flow(), at);
        Map<String, String> variables = Map.of();
        Map<String, String> reached = null;
        boolean hasInputs = false;
        for (Iterator<Entry> history = historyOf(old, ROWS_AT_ONCE).iterator(); history.hasNext(); ) {
            Entry entry = history.next();
            hasInputs |= entry instanceof Input;
            switch (entry) {
                case InstanceEntry.Started started -> variables = RawJson.textsOf(started.variables());
                case InstanceEntry.VariablesChanged changed
                when changed.scope() == null ->
                    variables = new VariableDelta(
                                    RawJson.textsOf(changed.set()),
                                    Objects.requireNonNullElse(changed.unset(), Set.of()))
                            .applyTo(variables);
                case Input.Entered entered when names.contains(entered.step()) -> reached = variables;
                // A step that fails as it is entered leaves only its incident, which the level outcome keeps too.
                case StepEntry.IncidentOpened failed
                when names.contains(failed.step()) -> reached = reached == null && hasInputs ? variables : reached;
                default -> {}
            }
        }
        if (reached == null) {
            throw Rejections.badRequest(
                    hasInputs
                            ? "The instance never came to step " + at
                            : "The instance's history does not say what it had at step " + at
                                    + ", as it is from 0.1.0 or at the level outcome");
        }
        return reached;
    }

    private Set<String> namesOf(String flow, String at) {
        int version =
                catalog.refresh(flow).orElseThrow(() -> Rejections.noFlow(flow)).version();
        Step step = catalog.definition(flow, version).steps().get(at);
        if (step == null) {
            throw Rejections.noStep(flow, version, at);
        }
        return Stream.concat(Stream.of(at), step.formerly().stream()).collect(Collectors.toSet());
    }

    private Stream<Entry> historyOf(InstanceRow old, int atOnce) {
        return Stream.iterate(
                        node.store.findOutbox(old.id(), 0, atOnce),
                        rows -> !rows.isEmpty(),
                        rows -> Batch.isFull(rows, atOnce)
                                ? node.store.findOutbox(old.id(), rows.getLast().position() + 1, atOnce)
                                : List.of())
                .flatMap(List::stream)
                .flatMap(row -> StoredHistory.read(row.body()).stream())
                .map(Recorded::entry);
    }
}
