package dev.sluice.internal.store.unit;

import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Fence;
import dev.sluice.internal.store.task.TaskRow;
import org.jspecify.annotations.Nullable;

/** Something that a decision relied on. If it no longer holds at the commit, the unit applies nothing. */
public sealed interface Guard {
    /**
     * The task exists with this revision and token (or none), and, if given, this due time. The unit must write the task
     * or its instance.
     */
    record Task(
            String id,
            long revision,
            @Nullable String token,
            @Nullable Long dueAt) implements Guard {
        public static Task of(TaskRow row) {
            return new Task(row.id(), row.content().revision(), row.state().token(), null);
        }
    }

    /** Of the unit's own instance. */
    record Epoch(long epoch) implements Guard {}

    /** Of the unit's own instance. */
    record Revision(long revision) implements Guard {}

    /** The only guard on something that the unit need not write; units that share it do not wait for each other. */
    record Generation(String flow, long generation) implements Guard {}

    /** The document has this revision, or is {@link Document#ABSENT}. The unit must put or delete it. */
    record DocumentRevision(DocumentKey key, long revision) implements Guard {}

    /** The unit must raise the other side of the same stripe. */
    record FenceCount(int stripe, Fence.Side side, long count) implements Guard {}
}
