package dev.sluice.internal.operation;

import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.state.Chore;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskState;
import dev.sluice.internal.store.task.TaskStatus;
import dev.sluice.internal.store.task.TaskUpdate;
import dev.sluice.internal.store.unit.Guard;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.function.Consumer;

/** Ending chores, and putting them back for later. Each gives false if the chore's lease is lost. */
public final class ChoreDecisions {
    private ChoreDecisions() {}

    public static Decision<Boolean> finish(Facts facts, TaskRow chore, Consumer<UnitOfWork.Builder> lastWrites) {
        if (isLost(facts, chore)) {
            return new Decision.Answer<>(false);
        }
        UnitOfWork.Builder unit = ending(facts, chore);
        lastWrites.accept(unit);
        return new Decision.Commit<>(unit.build(), true);
    }

    /** Puts what is left of the chore at the back of its queue, so that others get their turn. */
    public static Decision<Boolean> continueLater(Facts facts, TaskRow chore, Chore rest, long dueAt) {
        if (isLost(facts, chore)) {
            return new Decision.Answer<>(false);
        }
        return new Decision.Commit<>(
                requeue(UnitOfWork.builder(chore.flow(), facts.now()), chore, rest, dueAt)
                        .build(),
                true);
    }

    public static boolean isLost(Facts facts, TaskRow chore) {
        return TaskDecisions.stillLeased(facts, chore).isEmpty();
    }

    public static UnitOfWork.Builder ending(Facts facts, TaskRow chore) {
        return end(UnitOfWork.builder(chore.flow(), facts.now()), chore);
    }

    public static UnitOfWork.Builder end(UnitOfWork.Builder unit, TaskRow chore) {
        return unit.guard(Guard.Task.of(chore)).deleteTask(chore.id());
    }

    public static UnitOfWork.Builder requeue(UnitOfWork.Builder unit, TaskRow chore, Chore rest, long dueAt) {
        return unit.guard(Guard.Task.of(chore))
                .updateTask(new TaskUpdate(
                        chore.id(), rest.content(chore.flow()), TaskState.of(TaskStatus.PENDING, dueAt)));
    }
}
