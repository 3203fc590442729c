package dev.sluice.acceptance.store;

import static dev.sluice.acceptance.store.Rows.QUEUE;
import static dev.sluice.acceptance.store.Rows.claim;
import static dev.sluice.acceptance.store.Rows.content;
import static dev.sluice.acceptance.store.Rows.locked;
import static dev.sluice.acceptance.store.Rows.pending;
import static dev.sluice.acceptance.store.Rows.task;
import static dev.sluice.acceptance.store.Rows.unit;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.TestStore;
import dev.sluice.internal.store.task.Lease;
import dev.sluice.internal.store.task.QueueHead;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskState;
import dev.sluice.internal.store.task.TaskStatus;
import dev.sluice.internal.store.task.TaskTable;
import dev.sluice.internal.store.task.TaskUpdate;
import dev.sluice.internal.store.unit.CommitResult;
import dev.sluice.internal.store.unit.Guard;
import java.util.List;

/** A store may keep the tasks that succeed each other in one row. That must not show. */
class SuccessionContractTest extends StoreTest {
    private static final TaskRow FIRST =
            pending("t1", 1).with(content(4, "first")).with(locked("a"));
    private static final TaskRow SECOND = task("t1~2", "i", locked("b"));

    @OnEveryStore
    void whatNamesTheEarlierTaskDoesNotReachTheLater(TestStore store) {
        succeed(store);

        assertThat(repository.findTask("t1")).isEmpty();
        assertThat(repository.findTask("t1~3")).isEmpty();
        assertThat(repository.renewLeases(List.of(new Lease("t1", "b")), 9_000)).isEmpty();
        repository.releaseLeases(List.of(new Lease("t1", "b")), 1);
        commit(unit().updateTask(new TaskUpdate("t1", content(9, "other"), null)));
        commit(unit().deleteTask("t1"));
        Guard guard = new Guard.Task("t1", 1, "b", null);
        assertThat(attempt(unit().guard(guard).deleteTask("t1"))).isEqualTo(new CommitResult.Conflict(guard));

        assertThat(repository.findTasksOfInstances(List.of("i"))).containsExactly(SECOND);
        assertThat(repository.findExpiredLeases(TaskTable.EXECUTABLE, 5_000, 9)).containsExactly(SECOND);
        commit(unit().guard(Guard.Task.of(SECOND)).deleteTask("t1~2"));
        assertThat(repository.findTasksOfInstances(List.of("i"))).isEmpty();
    }

    @OnEveryStore
    void aSuccessorThatIsGivenBackWaitsInItsOwnQueue(TestStore store) {
        succeed(store);

        assertThat(repository.renewLeases(List.of(SECOND.lease()), 9_000)).containsExactly("t1~2");
        TaskRow third = task("t1~3", "i", locked("c")).with(content(1, "third"));
        TaskRow fourth = task("t1~4", "i", locked("d"));
        commit(unit().deleteTask("t1~2").createTask(third));
        assertThat(stored("t1~3")).isEqualTo(third);
        commit(unit().deleteTask("t1~3").createTask(fourth));
        repository.releaseLeases(List.of(fourth.lease()), 7);

        assertThat(repository.findQueueHeads(TaskTable.EXECUTABLE)).containsExactly(new QueueHead(QUEUE, 7));
        assertThat(repository.findAndLockDueTasks(claim(TaskTable.EXECUTABLE, 0, 9, "e")))
                .containsExactly(fourth.with(locked("e")));
    }

    @OnEveryStore
    void aSuccessorThatIsUpdatedHasTheQueueOfTheUpdate(TestStore store) {
        succeed(store);

        commit(unit().updateTask(new TaskUpdate("t1~2", content(2, "other"), TaskState.of(TaskStatus.PENDING, 7)))
                .createTask(pending("t1~2-alarm", 8)));

        assertThat(stored("t1~2").content()).isEqualTo(content(2, "other"));
        assertThat(repository.findQueueHeads(TaskTable.EXECUTABLE))
                .containsExactlyInAnyOrder(new QueueHead("other", 7), new QueueHead(QUEUE, 8));
    }

    private void succeed(TestStore store) {
        open(store);
        commit(unit().createTask(FIRST));
        commit(unit().guard(Guard.Task.of(FIRST)).deleteTask("t1").createTask(SECOND));
    }
}
