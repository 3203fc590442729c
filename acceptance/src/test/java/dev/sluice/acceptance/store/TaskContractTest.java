package dev.sluice.acceptance.store;

import static dev.sluice.acceptance.store.Rows.FLOW;
import static dev.sluice.acceptance.store.Rows.QUEUE;
import static dev.sluice.acceptance.store.Rows.claim;
import static dev.sluice.acceptance.store.Rows.content;
import static dev.sluice.acceptance.store.Rows.join;
import static dev.sluice.acceptance.store.Rows.locked;
import static dev.sluice.acceptance.store.Rows.pending;
import static dev.sluice.acceptance.store.Rows.raiseGeneration;
import static dev.sluice.acceptance.store.Rows.task;
import static dev.sluice.acceptance.store.Rows.unit;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.TestStore;
import dev.sluice.internal.store.instance.VariableDelta;
import dev.sluice.internal.store.task.Branches;
import dev.sluice.internal.store.task.Lease;
import dev.sluice.internal.store.task.QueueHead;
import dev.sluice.internal.store.task.TaskContent;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskState;
import dev.sluice.internal.store.task.TaskStatus;
import dev.sluice.internal.store.task.TaskTable;
import dev.sluice.internal.store.task.TaskUpdate;
import dev.sluice.internal.store.unit.BranchPull;
import dev.sluice.internal.store.unit.CommitResult;
import dev.sluice.internal.store.unit.Guard;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

class TaskContractTest extends StoreTest {
    @OnEveryStore
    void tasksComeBackFromBothTables(TestStore store) {
        open(store);
        TaskRow chore = new TaskRow(
                "t2",
                TaskKind.CHORE,
                FLOW,
                null,
                1,
                TaskState.of(TaskStatus.PENDING, Long.MAX_VALUE),
                new TaskContent(1, "q", null, null, null, ""),
                null);
        TaskRow person = new TaskRow(
                "x1",
                TaskKind.PERSON,
                FLOW,
                "i",
                2,
                locked("k"),
                new TaskContent(7, "q", "step", "topic", "ann", "{\"a\":1}"),
                null);
        commit(unit().createTask(join("t1", 3, 1, 2)).createTask(chore).createTask(person));

        assertThat(repository.findTasks(List.of("t1", "t2", "x1", "x2", "")))
                .containsExactlyInAnyOrder(join("t1", 3, 1, 2), chore, person);
        assertThat(repository.findTasksOfInstances(List.of("i", "j")))
                .containsExactlyInAnyOrder(join("t1", 3, 1, 2), person);
        assertThat(repository.findTasks(List.of())).isEmpty();
        assertThat(repository.findTasksOfInstances(List.of())).isEmpty();
    }

    @OnEveryStore
    void theDueTasksOfAQueueAreReadOldestFirstAndLeftAsTheyAre(TestStore store) {
        open(store);
        TaskRow large = pending("t2", 2).with(new TaskContent(1, QUEUE, null, null, null, "x".repeat(300_000)));
        commit(unit().createTask(pending("t1", 5))
                .createTask(large)
                .createTask(pending("t3", 3))
                .createTask(pending("t4", 6))
                .createTask(pending("t5", 1).with(content(1, "other")))
                .createTask(pending("t6", 1).with(locked("k")))
                .createTask(pending("x1", 1)));

        assertThat(repository.findDueTasks(TaskTable.EXECUTABLE, QUEUE, 5, 2)).containsExactly(large, pending("t3", 3));
        assertThat(repository.countDueTasks(TaskTable.EXECUTABLE, QUEUE, 5)).isEqualTo(3);
        assertThat(repository.findDueTasks(TaskTable.EXTERNAL, QUEUE, 5, 9)).containsExactly(pending("x1", 1));
        assertThat(repository.countDueTasks(TaskTable.EXTERNAL, QUEUE, 0)).isZero();
    }

    @OnEveryStore
    void anUpdateKeepsTheLeaseUnlessItNamesAState(TestStore store) {
        open(store);
        TaskRow task = join("t1", 1).with(locked("k"));
        commit(unit().createTask(task));

        commit(unit().updateTask(new TaskUpdate("t1", content(2, "other"), null))
                .updateTask(new TaskUpdate("t9", content(2, "q"), null))
                .deleteTask("x9"));
        assertThat(repository.findTasks(List.of("t1", "t9"))).containsExactly(task.with(content(2, "other")));

        TaskContent bare = new TaskContent(3, QUEUE, null, null, null, "$body");
        commit(unit().updateTask(new TaskUpdate("t1", bare, TaskState.of(TaskStatus.FAILED, 7))));
        assertThat(stored("t1")).isEqualTo(task.with(bare).with(TaskState.of(TaskStatus.FAILED, 7)));
    }

    @OnEveryStore
    void theLastPullMakesAJoinPendingAndARepeatChangesNothing(TestStore store) {
        open(store);
        commit(unit().createTask(join("t1", 0, 1, 2)));

        commit(pull(1, false, 10), pull(1, true, 11), unit().pull(new BranchPull("t9", 0, true, 12)));
        commit(pull(1, true, 13));
        assertThat(stored("t1")).isEqualTo(join("t1", 0, 2));

        commit(pull(0, true, 20), pull(2, false, 21));
        commit(pull(2, true, 30));
        assertThat(stored("t1"))
                .isEqualTo(join("t1").with(new Branches(List.of(), true)).with(TaskState.of(TaskStatus.PENDING, 21)));
    }

    @OnEveryStore
    void branchesThatEndInOneGroupDoWhatTheyWouldInTurn(TestStore store) {
        open(store);
        TaskRow contested = pending("t2", 1);
        commit(Rows.creating(Rows.instance("i", Map.of("old", "0")))
                .createTask(join("t1", 0, 1, 2, 3))
                .createTask(contested));
        List<UnitOfWork> group = Stream.of(
                        branchEnd(0, new VariableDelta(Map.of("a", "1", "b", "1"), Set.of("old")))
                                .deleteTask("t2"),
                        branchEnd(1, new VariableDelta(Map.of("a", "2", "old", "2"), Set.of("b"))),
                        branchEnd(2, Rows.set("lost", "3")).guard(Guard.Task.of(contested)),
                        Rows.pause("i"),
                        branchEnd(3, Rows.set("lost", "4")))
                .map(UnitOfWork.Builder::build)
                .toList();

        assertThat(repository.commitWork(group))
                .extracting(result -> result instanceof CommitResult.Committed)
                .containsExactly(true, true, false, true, false);

        assertThat(live("i").variables()).isEqualTo(Map.of("a", "2", "old", "2"));
        assertThat(live("i").head().revision()).isEqualTo(4);
        assertThat(repository.findOutbox("i", 0, 10)).hasSize(2);
        assertThat(stored("t1").branches()).isEqualTo(new Branches(List.of(2, 3), true));
    }

    private static UnitOfWork.Builder branchEnd(int branch, VariableDelta variables) {
        return Rows.update("i", variables)
                .guard(new Guard.Epoch(0))
                .history("[]")
                .pull(new BranchPull("t1", branch, true, 10));
    }

    @OnEveryStore
    void aJoinThatIsNotAwaitingKeepsItsState(TestStore store) {
        open(store);
        TaskState failed = TaskState.of(TaskStatus.FAILED, 3);
        commit(pull(0, true, 10).createTask(join("t1", 0).with(failed)));

        assertThat(stored("t1"))
                .isEqualTo(join("t1").with(new Branches(List.of(), true)).with(failed));
    }

    @OnEveryStore
    void aClaimTakesTheOldestDueTasksOfItsQueue(TestStore store) {
        open(store);
        for (TaskTable table : TaskTable.values()) {
            Rows.commit(
                    repository,
                    Stream.of(
                                    pending(table.taskId("a"), 1_000),
                                    pending(table.taskId("b"), 10),
                                    pending(table.taskId("c"), 500),
                                    pending(table.taskId("early"), 1_001),
                                    pending(table.taskId("elsewhere"), 1).with(content(1, "other")),
                                    task(table.taskId("paused"), "i", TaskState.of(TaskStatus.PAUSED, 1)))
                            .map(task -> unit().createTask(task)));

            assertThat(repository.findAndLockDueTasks(claim(table, 0, 0, "k"))).isEmpty();
            assertThat(repository.findAndLockDueTasks(claim(table, 0, 2, "k")))
                    .containsExactly(
                            task(table.taskId("b"), "i", locked("k")), task(table.taskId("c"), "i", locked("k")));
            assertThat(repository.findAndLockDueTasks(claim(table, 0, 9, "l")))
                    .containsExactly(stored(table.taskId("a")));
            assertThat(repository.findQueueHeads(table))
                    .containsExactlyInAnyOrder(new QueueHead(QUEUE, 1_001), new QueueHead("other", 1));
        }
    }

    @OnEveryStore
    void aClaimOfAnotherGenerationTakesNothing(TestStore store) {
        open(store);
        commit(raiseGeneration(0).createTask(pending("t1", 1)));

        assertThat(repository.findAndLockDueTasks(claim(TaskTable.EXECUTABLE, 0, 9, "k")))
                .isEmpty();
        assertThat(repository.findAndLockDueTasks(claim(TaskTable.EXECUTABLE, 1, 9, "k")))
                .hasSize(1);
    }

    @OnEveryStore
    void onlyTheHolderRenewsOrReleasesALease(TestStore store) {
        open(store);
        commit(unit().createTask(task("t1", "i", locked("k")))
                .createTask(task("t2", "i", locked("new")))
                .createTask(task("x1", "i", locked("l"))));
        List<Lease> leases =
                List.of(new Lease("t1", "k"), new Lease("t2", "k"), new Lease("x1", "l"), new Lease("t9", "k"));

        assertThat(repository.renewLeases(leases, 9_000)).containsExactlyInAnyOrder("t1", "x1");
        assertThat(repository.renewLeases(leases, 9_000)).containsExactlyInAnyOrder("t1", "x1");
        assertThat(repository.renewLeases(List.of(), 9_000)).isEmpty();
        assertThat(stored("x1").state()).isEqualTo(TaskState.locked(9_000, "l", "node"));
        assertThat(repository.findExpiredLeases(TaskTable.EXECUTABLE, 4_999, 9)).isEmpty();
        assertThat(repository.findExpiredLeases(TaskTable.EXECUTABLE, 5_000, 9)).containsExactly(stored("t2"));

        repository.releaseLeases(leases, 7);
        assertThat(repository.findTasks(List.of("t1", "x1")))
                .containsExactlyInAnyOrder(pending("t1", 7), pending("x1", 7));
        assertThat(stored("t2").state()).isEqualTo(locked("new"));
    }

    @OnEveryStore
    void theLongestWaitIsByTimeAndThenId(TestStore store) {
        open(store);
        assertThat(repository.findLongestWait(QUEUE)).isEmpty();
        commit(unit().createTask(waiting("xa", 2))
                .createTask(waiting("xB", 2))
                .createTask(waiting("x0", 3))
                .createTask(pending("x1", 1)));

        assertThat(repository.findLongestWait(QUEUE)).contains(waiting("xB", 2));
    }

    private static TaskRow waiting(String id, long since) {
        return task(id, "i", TaskState.of(TaskStatus.WAITING, since));
    }

    private static UnitOfWork.Builder pull(int branch, boolean arrived, long time) {
        return unit().pull(new BranchPull("t1", branch, arrived, time));
    }
}
