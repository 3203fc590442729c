package dev.sluice.internal.operation;

import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.rollout.UpToDate;
import dev.sluice.internal.state.Chore;
import dev.sluice.internal.state.FlowState;
import dev.sluice.internal.state.VariableIndex;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.query.Read;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.task.TaskTable;
import dev.sluice.internal.store.unit.Guard;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.List;

/** Entering instances into indexes that came after them, and taking out those that are erased. */
public final class IndexDecisions {
    private IndexDecisions() {}

    /** Adds to a publish the chore that fills the indexes which it adds, and empties those which it drops. */
    public static void follow(Facts facts, UnitOfWork.Builder unit, FlowState before, FlowState after) {
        if (before.exists() && !before.indexes().equals(after.indexes())) {
            List<String> dropped = VariableIndex.of(before).stream()
                    .filter(index -> !after.indexes().containsKey(index.path()))
                    .map(index -> index.entries().id())
                    .toList();
            unit.createTask(new Chore.Reindex(after.generation(), dropped, InstanceTable.LIVE, null)
                    .row(TaskTable.EXECUTABLE.taskId(facts.uniqueId() + "i"), after.key(), facts.now(), facts.now()));
        }
    }

    /** Gives false if the instance is not live. */
    public static Decision<Boolean> enterLive(Facts facts, String id) {
        return facts.get(new Read.LiveInstance(id))
                .map(row -> UpToDate.<Boolean>change(facts, row, edit -> {
                    edit.relyOnWholeInstance();
                    VariableIndex.entriesOf(edit.flow(), row).forEach(edit.unit()::put);
                    return new Decision.Commit<>(edit.build(), true);
                }))
                .orElse(new Decision.Answer<>(false));
    }

    /** Gives the entries. No guard holds against the instance's erasure, so the caller must look for that afterwards. */
    public static Decision<List<Document>> enterFinished(Facts facts, String flow, String id) {
        FlowState state = facts.flow(flow);
        List<Document> entries = entriesOfFinished(facts, state, id);
        UnitOfWork.Builder unit =
                UnitOfWork.builder(flow, facts.now()).guard(new Guard.Generation(flow, state.generation()));
        entries.forEach(unit::put);
        return entries.isEmpty() ? new Decision.Answer<>(entries) : new Decision.Commit<>(unit.build(), entries);
    }

    static void erase(Facts facts, UnitOfWork.Builder unit, InstanceRow row) {
        facts.findFlow(row.flow()).ifPresent(flow -> {
            unit.guard(new Guard.Generation(flow.key(), flow.generation()));
            if (!flow.indexes().isEmpty()) {
                (row.isWhole() ? VariableIndex.entriesOf(flow, row) : entriesOfFinished(facts, flow, row.id()))
                        .forEach(entry -> unit.delete(entry.key()));
            }
        });
    }

    private static List<Document> entriesOfFinished(Facts facts, FlowState flow, String id) {
        return facts.get(new Read.FinishedInstances(List.of(id))).stream()
                .flatMap(row -> VariableIndex.entriesOf(flow, row).stream())
                .toList();
    }
}
