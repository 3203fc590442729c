package dev.sluice.internal.store.commit;

import dev.sluice.internal.store.instance.InstanceHead;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Fence;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.unit.Guard;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a store found for some {@link GuardKeys}. A row that does not exist is left out.
 *
 * @param documents revisions, those of the shared flows included
 */
public record GuardedRows(
        Map<String, InstanceHead> instances,
        Map<String, TaskMark> tasks,
        Map<DocumentKey, Long> documents,
        Map<Integer, Fence> fences) {
    /** As much of a task as a guard can ask about. */
    public record TaskMark(long revision, @Nullable String token, long dueAt) {}

    public static GuardedRows none() {
        return new GuardedRows(new HashMap<>(), new HashMap<>(), new HashMap<>(), new HashMap<>());
    }

    public boolean hold(Guard.Task guard) {
        TaskMark task = tasks.get(guard.id());
        return task != null
                && task.revision() == guard.revision()
                && Objects.equals(task.token(), guard.token())
                && (guard.dueAt() == null || guard.dueAt() == task.dueAt());
    }

    public boolean hold(Guard.Generation guard) {
        return documents.getOrDefault(Shelf.FLOW_STATES.key(guard.flow()), Document.ABSENT) == guard.generation();
    }
}
