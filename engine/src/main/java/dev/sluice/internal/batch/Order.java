package dev.sluice.internal.batch;

import dev.sluice.BatchRun;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.history.InstanceEntry;
import dev.sluice.internal.instance.InstanceEdit;
import dev.sluice.internal.instance.OpenVisit;
import dev.sluice.internal.operation.InstanceDecisions;
import dev.sluice.internal.operation.RepairDecisions;
import dev.sluice.internal.operation.VariableDecisions;
import dev.sluice.internal.store.instance.InstanceStatus;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.instance.VariableDelta;
import dev.sluice.internal.store.row.IncidentRow;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A {@link BatchOperation} as it is stored. Variables are JSON text.
 *
 * @param step the one to move from, to skip or to restart at
 */
public record Order(
        BatchRun.Kind kind, @Nullable String step, @Nullable String to, boolean undo, Change variables) {
    /** What a {@link VariableDecisions.Request} holds. */
    public record Change(
            Map<String, String> set,
            Set<String> unset,
            Map<String, String> expected,
            Set<String> expectedUnset,
            boolean recomputesWaits) {
        public static Change of(VariableDecisions.Request request) {
            return new Change(
                    request.delta().set(),
                    request.delta().unset(),
                    request.expected().set(),
                    request.expected().unset(),
                    request.recomputesWaits());
        }

        public static Change setting(Map<String, String> set) {
            return new Change(set, Set.of(), Map.of(), Set.of(), false);
        }

        VariableDecisions.Request request() {
            return new VariableDecisions.Request(
                    new VariableDelta(set, unset), new VariableDelta(expected, expectedUnset), recomputesWaits);
        }
    }

    public static Order of(BatchRun.Kind kind) {
        return new Order(kind, null, null, false, Change.setting(Map.of()));
    }

    /** Where its instances are, in the order in which it goes through them. */
    public List<InstanceTable> tables() {
        return switch (kind) {
            case RESTART -> List.of(InstanceTable.FINISHED);
            case BatchRun.Kind.DELETE -> List.of(InstanceTable.LIVE, InstanceTable.FINISHED);
            default -> List.of(InstanceTable.LIVE);
        };
    }

    /** Does it to a live instance, or throws why not. Of a deletion, this is the cancelling. */
    void applyTo(InstanceEdit edit) {
        switch (kind) {
            case MOVE -> RepairDecisions.move(edit, step, Objects.requireNonNull(to), variables.set);
            case SKIP -> RepairDecisions.skip(edit, step, variables.set);
            case CANCEL, BatchRun.Kind.DELETE -> cancel(edit);
            case PAUSE -> {
                require(edit.status() == InstanceStatus.ACTIVE, "The instance is paused already");
                InstanceDecisions.pause(edit);
            }
            case RESUME -> {
                require(edit.status() == InstanceStatus.PAUSED, "The instance is not paused");
                InstanceDecisions.resume(edit);
            }
            case RETRY -> retry(edit);
            case SET -> VariableDecisions.change(edit, variables.request());
            case RESTART -> throw new IllegalStateException("Only an instance that has ended is restarted");
        }
    }

    /** One commit is enough, since a batch relies on the whole instance anyway. */
    private void cancel(InstanceEdit edit) {
        if (undo) {
            require(InstanceDecisions.cancelAndUndo(edit, null), "The instance is being cancelled already");
        } else {
            edit.history()
                    .add(new InstanceEntry.Cancelled(null, null), edit.facts().author());
            edit.end(InstanceStatus.CANCELLED, null);
        }
    }

    private static void retry(InstanceEdit edit) {
        Map<OpenVisit, IncidentRow> incidents = new LinkedHashMap<>();
        edit.visits()
                .inOrder()
                .forEach(open ->
                        Optional.ofNullable(open.visit.incident).ifPresent(incident -> incidents.put(open, incident)));
        require(!incidents.isEmpty(), "The instance has no open incident");
        incidents.forEach((open, incident) -> {
            // An earlier retry may have settled it.
            if (incident.equals(open.visit.incident)) {
                InstanceDecisions.tryAgain(edit, open);
                edit.walk().run();
            }
        });
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw Rejections.stale(otherwise);
        }
    }
}
