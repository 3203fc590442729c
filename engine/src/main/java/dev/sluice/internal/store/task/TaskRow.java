package dev.sluice.internal.store.task;

import dev.sluice.internal.store.row.StoredRow;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An executable or external task. Only a join has {@code branches}, and only a chore lacks an instance. */
public record TaskRow(
        String id,
        TaskKind kind,
        String flow,
        @Nullable String instanceId,
        long createdAt,
        TaskState state,
        TaskContent content,
        @Nullable Branches branches)
        implements StoredRow {
    /** The queue of a person's task that is found through lists. It sorts before every flow's, so an index can leave it out. */
    public static final String LISTED = "!/NOBODY/";

    public boolean isListed() {
        return content.queue().equals(LISTED);
    }

    public TaskRow with(TaskState newState) {
        return new TaskRow(id, kind, flow, instanceId, createdAt, newState, content, branches);
    }

    public TaskRow with(TaskContent newContent) {
        return new TaskRow(id, kind, flow, instanceId, createdAt, state, newContent, branches);
    }

    public TaskRow with(Branches newBranches) {
        return new TaskRow(id, kind, flow, instanceId, createdAt, state, content, newBranches);
    }

    /** Whether a worker or a person is asked to do it. One whose step has been interrupted only has its lease left. */
    public boolean isOpenToAnswers() {
        return kind.isAnsweredFromOutside() && content.step() != null;
    }

    public Lease lease() {
        return new Lease(id, Objects.requireNonNull(state.token(), () -> "Task " + id + " is not leased"));
    }

    public TaskRow skimmed() {
        return with(new TaskContent(
                content.revision(), content.queue(), content.step(), content.topic(), content.assignee(), UNREAD));
    }

    @Override
    public long bytes() {
        return OVERHEAD_BYTES + (long) content.body().length();
    }

    @Override
    public boolean isWhole() {
        return !content.body().equals(UNREAD);
    }
}
