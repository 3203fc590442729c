package dev.sluice.internal.store.commit;

import dev.sluice.internal.store.instance.InstanceHead;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.VariableDelta;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.Fence;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.unit.RowWrites;
import java.util.ArrayList;
import java.util.List;

/**
 * All that one transaction writes. Each row appears once at most, except that a join may be pulled several times.
 * Inserting an instance, a task, an outbox row or one of {@code newDocuments} that exists is {@code CONTENTION}.
 *
 * @param createdInstances live ones and finished ones, each for the table of its status
 * @param deletedInstances live rows
 * @param erasedInstances finished rows, to be deleted with their outbox stream and incidents
 * @param newDocuments were found absent, and must still be
 * @param fences their new counts
 */
public record Changes(
        List<InstanceRow> createdInstances,
        List<InstanceWrite> updatedInstances,
        List<String> deletedInstances,
        List<String> erasedInstances,
        List<Document> newDocuments,
        List<Fence> fences,
        RowWrites rows) {

    /** Replaces a live instance's head, and sets and unsets only the variables named. */
    public record InstanceWrite(String id, InstanceHead head, VariableDelta variables) {}

    /** Only new rows. */
    public static Changes inserting(List<TaskRow> tasks, List<Document> documents) {
        Changes changes = empty();
        changes.rows().createdTasks().addAll(tasks);
        changes.newDocuments().addAll(documents);
        return changes;
    }

    static Changes empty() {
        return new Changes(
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                RowWrites.empty());
    }
}
