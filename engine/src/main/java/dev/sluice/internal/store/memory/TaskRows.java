package dev.sluice.internal.store.memory;

import dev.sluice.internal.store.query.TaskFilter;
import dev.sluice.internal.store.row.Position;
import dev.sluice.internal.store.task.Branches;
import dev.sluice.internal.store.task.Lease;
import dev.sluice.internal.store.task.QueueHead;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskState;
import dev.sluice.internal.store.task.TaskStatus;
import dev.sluice.internal.store.task.TaskUpdate;
import dev.sluice.internal.store.unit.BranchPull;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One table of tasks. */
final class TaskRows extends Table<TaskRow> {
    private final Index<TaskRow> byInstance = index(TaskRow::instanceId, TaskRow::createdAt);
    private final Index<TaskRow> pending = index(row -> queueIf(TaskStatus.PENDING, row), TaskRows::dueAt);

    private final Index<TaskRow> allPending =
            index(row -> row.state().status() == TaskStatus.PENDING ? ALL : null, TaskRows::dueAt);

    private final Index<TaskRow> waiting = index(row -> queueIf(TaskStatus.WAITING, row), TaskRows::dueAt);
    private final Index<TaskRow> locked =
            index(row -> row.state().status() == TaskStatus.LOCKED ? ALL : null, TaskRows::dueAt);
    private final Index<TaskRow> open = index(row -> row.isOpenToAnswers() ? ALL : null, TaskRow::createdAt);
    private final Index<TaskRow> unlisted =
            index(row -> row.isOpenToAnswers() && !row.isListed() ? row.kind().name() : null, TaskRow::createdAt);

    TaskRows() {
        super(TaskRow::id);
    }

    Stream<TaskRow> ofInstance(String instanceId) {
        return byInstance.ascending(instanceId);
    }

    Stream<TaskRow> due(String queue, long now) {
        return pending.ascending(queue).takeWhile(row -> dueAt(row) <= now);
    }

    Stream<TaskRow> expiredLeases(long now) {
        return locked.ascending(ALL).takeWhile(row -> dueAt(row) <= now);
    }

    Optional<TaskRow> longestWait(String queue) {
        return waiting.ascending(queue).findFirst();
    }

    List<QueueHead> queueHeads() {
        return pending.firstOfEachGroup().map(TaskRows::asHead).toList();
    }

    List<QueueHead> earliest(int limit) {
        return allPending.ascending(ALL).limit(limit).map(TaskRows::asHead).toList();
    }

    /** Oldest first, by all of the filter but what it asks of the instance. */
    Stream<TaskRow> search(TaskFilter filter, @Nullable Position after) {
        Stream<TaskRow> candidates = filter.instanceId != null
                ? byInstance.ascending(filter.instanceId, after).filter(TaskRow::isOpenToAnswers)
                : filter.onlyUnlisted && filter.kind != null
                        ? unlisted.ascending(filter.kind.name(), after)
                        : open.ascending(ALL, after);
        return candidates.filter(filter::matches);
    }

    /** Gives the task a new state, if the lease on it still holds. */
    boolean changeLeased(Lease lease, UnaryOperator<TaskState> change) {
        Optional<TaskRow> leased = find(lease.taskId())
                .filter(row -> row.state().status() == TaskStatus.LOCKED
                        && lease.token().equals(row.state().token()));
        leased.ifPresent(row -> put(row.with(change.apply(row.state()))));
        return leased.isPresent();
    }

    void apply(TaskUpdate update) {
        update(
                update.id(),
                row -> row.with(update.content()).with(Objects.requireNonNullElse(update.state(), row.state())));
    }

    void apply(BranchPull pull) {
        update(pull.joinId(), join -> {
            Branches before = join.branches();
            if (before == null || !before.pending().contains(pull.branch())) {
                return join;
            }
            Branches left = before.without(pull.branch(), pull.arrived());
            return left.pending().isEmpty() && join.state().status() == TaskStatus.AWAITING_BRANCHES
                    ? join.with(left).with(TaskState.of(TaskStatus.PENDING, pull.time()))
                    : join.with(left);
        });
    }

    private static @Nullable String queueIf(TaskStatus status, TaskRow row) {
        return row.state().status() == status ? row.content().queue() : null;
    }

    private static long dueAt(TaskRow row) {
        return row.state().dueAt();
    }

    private static QueueHead asHead(TaskRow row) {
        return new QueueHead(row.content().queue(), dueAt(row));
    }
}
