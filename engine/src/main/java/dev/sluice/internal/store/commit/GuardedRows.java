package dev.sluice.internal.store.commit;

import dev.sluice.internal.store.instance.InstanceHead;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Fence;
import java.util.Map;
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
}
