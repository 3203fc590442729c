package dev.sluice.acceptance.store;

import static dev.sluice.acceptance.store.Rows.FLOW;
import static dev.sluice.acceptance.store.Rows.QUEUE;
import static dev.sluice.acceptance.store.Rows.assertCommitted;
import static dev.sluice.acceptance.store.Rows.content;
import static dev.sluice.acceptance.store.Rows.creating;
import static dev.sluice.acceptance.store.Rows.head;
import static dev.sluice.acceptance.store.Rows.instance;
import static dev.sluice.acceptance.store.Rows.locked;
import static dev.sluice.acceptance.store.Rows.pause;
import static dev.sluice.acceptance.store.Rows.pending;
import static dev.sluice.acceptance.store.Rows.raiseGeneration;
import static dev.sluice.acceptance.store.Rows.set;
import static dev.sluice.acceptance.store.Rows.task;
import static dev.sluice.acceptance.store.Rows.unit;
import static dev.sluice.acceptance.store.Rows.update;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.TestStore;
import dev.sluice.internal.store.EngineRepository;
import dev.sluice.internal.store.commit.Intercepted.Point;
import dev.sluice.internal.store.instance.InstanceStatus;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.row.OutboxRow;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskState;
import dev.sluice.internal.store.task.TaskStatus;
import dev.sluice.internal.store.task.TaskUpdate;
import dev.sluice.internal.store.unit.CommitResult;
import dev.sluice.internal.store.unit.CommitResult.Committed;
import dev.sluice.internal.store.unit.CommitResult.Conflict;
import dev.sluice.internal.store.unit.Guard;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Steps, alone or in a group, may be written on a guess at its rows. A wrong guess must not show. */
abstract class GuessedCommitTest extends StoreTest {
    private static final TaskRow TASK = task("t1", "i", locked("k"));
    private static final Guard GENERATION = new Guard.Generation(FLOW, 0);
    private static final Guard EPOCH = new Guard.Epoch(0);

    /** What the step creates in place of its task. */
    abstract TaskRow next();

    /** The units that share its group. None of them is ever refused. */
    abstract List<UnitOfWork> company();

    @OnEveryStore
    void aRightGuessWritesEverything(TestStore store) {
        begin(store);

        assertThat(commitStep(repository)).isEqualTo(new Committed(head(InstanceStatus.ACTIVE, 2)));

        assertStepIsAt(2);
        assertThat(repository.scanDocuments(Shelf.COUNTER_DELTAS, "", null, 5)).hasSize(1);
    }

    @OnEveryStore
    void aChangeThatNoGuardAsksAboutIsKept(TestStore store) {
        begin(store);

        assertThat(stepBehind(update("i", set("other", "2")))).isEqualTo(new Committed(head(InstanceStatus.ACTIVE, 3)));

        assertStepIsAt(3);
        assertThat(live("i").variables()).containsEntry("other", "2");
    }

    @OnEveryStore
    void itIsRefusedBehindAStop(TestStore store) {
        assertRefused(store, raiseGeneration(0), GENERATION);
    }

    @OnEveryStore
    void itIsRefusedBehindAPause(TestStore store) {
        assertRefused(store, pause("i"), EPOCH);
    }

    @OnEveryStore
    void itIsRefusedBehindAChangeOfItsTask(TestStore store) {
        assertRefused(store, unit().updateTask(new TaskUpdate("t1", content(2, QUEUE), null)), Guard.Task.of(TASK));
    }

    @OnEveryStore
    void itIsRefusedBehindTheLossOfItsLease(TestStore store) {
        for (TaskState state : List.of(locked("another's"), TaskState.of(TaskStatus.PENDING, 0))) {
            assertRefused(store, unit().updateTask(new TaskUpdate("t1", TASK.content(), state)), Guard.Task.of(TASK));
            database.close();
        }
    }

    private void assertRefused(TestStore store, UnitOfWork.Builder earlier, Guard guard) {
        begin(store);

        assertThat(stepBehind(earlier)).isEqualTo(new Conflict(guard));

        assertThat(live("i").variables()).isEmpty();
        assertThat(repository.findTasksOfInstances(List.of("i")))
                .extracting(TaskRow::id)
                .containsExactly("t1");
        assertThat(repository.findOutbox("i", 0, 5)).isEmpty();
        assertThat(repository.scanDocuments(Shelf.COUNTER_DELTAS, "", null, 5)).isEmpty();
    }

    private void begin(TestStore store) {
        open(store);
        commit(creating(instance("i")).createTask(TASK), creating(instance("j")));
    }

    /** On PostgreSQL the step begins while the other's transaction is open, so that it has to wait for its locks. */
    private CommitResult stepBehind(UnitOfWork.Builder earlier) {
        if (!database.url().startsWith("postgres")) {
            commit(earlier);
            return commitStep(repository);
        }
        EngineRepository other = otherNode();
        try (HeldCommit held = new HeldCommit(repository, Point.WRITTEN, earlier)) {
            CompletableFuture<CommitResult> step = HeldCommit.inBackground(() -> commitStep(other));
            assertThat(step.thenApply(result -> "returned")
                            .completeOnTimeout("waits", 300, TimeUnit.MILLISECONDS)
                            .join())
                    .isEqualTo("waits");
            assertCommitted(held.release());
            return step.join();
        }
    }

    private void assertStepIsAt(long revision) {
        assertThat(live("i").variables()).containsAllEntriesOf(Map.of("done", "1"));
        assertThat(repository.findTasksOfInstances(List.of("i"))).containsExactlyInAnyOrder(next(), pending("t3", 1));
        assertThat(repository.findOutbox("i", 0, 5))
                .extracting(OutboxRow::position)
                .containsExactly(revision);
    }

    private CommitResult commitStep(EngineRepository node) {
        List<UnitOfWork> group = new ArrayList<>(company());
        group.add(step().build());
        List<CommitResult> results = node.commitWork(group);
        assertThat(results.subList(0, group.size() - 1)).allSatisfy(Rows::assertCommitted);
        assertThat(repository.findOutbox("j", 0, 5)).hasSize(company().isEmpty() ? 0 : 1);
        assertThat(repository.findInstance(InstanceTable.LIVE, "j").isPresent())
                .isEqualTo(company().isEmpty());
        return results.getLast();
    }

    private UnitOfWork.Builder step() {
        return update("i", set("done", "1"))
                .seen(head(InstanceStatus.ACTIVE, 1))
                .guard(GENERATION)
                .guard(EPOCH)
                .guard(Guard.Task.of(TASK))
                .deleteTask("t1")
                .createTask(next())
                .createTask(pending("t3", 1))
                .history("[]")
                .count("steps", 1);
    }
}
