package dev.sluice.acceptance.store;

import static dev.sluice.acceptance.store.Rows.FLOW;
import static dev.sluice.acceptance.store.Rows.assertCommitted;
import static dev.sluice.acceptance.store.Rows.claim;
import static dev.sluice.acceptance.store.Rows.creating;
import static dev.sluice.acceptance.store.Rows.instance;
import static dev.sluice.acceptance.store.Rows.join;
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
import dev.sluice.internal.store.commit.Intercepted;
import dev.sluice.internal.store.commit.Intercepted.Point;
import dev.sluice.internal.store.instance.InstanceStatus;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Fence;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.task.Branches;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskState;
import dev.sluice.internal.store.task.TaskStatus;
import dev.sluice.internal.store.task.TaskTable;
import dev.sluice.internal.store.unit.BranchPull;
import dev.sluice.internal.store.unit.CommitResult;
import dev.sluice.internal.store.unit.CommitResult.Committed;
import dev.sluice.internal.store.unit.CommitResult.Conflict;
import dev.sluice.internal.store.unit.Guard;
import dev.sluice.internal.store.unit.UnitOfWork;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;

/**
 * The races that the guards close. One transaction has checked its guards and is held, before its writes and then after
 * them, while a rival runs on another node. A store may make the rival wait, or let it win.
 */
class GuardRaceTest extends StoreTest {
    /** A rival that waits inside the database gives no sign, so it gets this long to get there. */
    private static final long HEAD_START_MILLIS = 150;

    private static final List<Point> HOLDS = List.of(Point.LOCKED, Point.WRITTEN);

    private record Outcome(CommitResult held, CommitResult rival, boolean rivalReturnedFirst) {
        void assertOneWon() {
            assertThat(List.of(held, rival))
                    .hasAtLeastOneElementOfType(Committed.class)
                    .hasAtLeastOneElementOfType(Conflict.class);
        }

        boolean heldWon() {
            return held instanceof Committed;
        }
    }

    @OnEveryStore
    void aTimerAndACompletionCannotBothConsumeATask(TestStore store) {
        eachHold(store, (hold, id) -> {
            TaskRow wait = task("x" + id, id, TaskState.of(TaskStatus.WAITING, 0));
            commit(creating(instance(id)).createTask(wait));

            Outcome outcome = race(hold, consume(wait, "timer"), consume(wait, "completion"));

            outcome.assertOneWon();
            assertThat(live(id).variables()).containsOnlyKeys(outcome.heldWon() ? "timer" : "completion");
        });
    }

    @OnEveryStore
    void anOldHolderCommitsNothingOnceItsTaskIsTakenOver(TestStore store) {
        eachHold(store, (hold, id) -> {
            TaskRow task = task("t" + id, id, locked("old"));
            commit(creating(instance(id)).createTask(task));
            EngineRepository other = otherNode();
            List<TaskRow> taken;
            CommitResult old;
            try (HeldCommit held = new HeldCommit(repository, hold, consume(task, "old"))) {
                CompletableFuture<List<TaskRow>> takeover = HeldCommit.inBackground(() -> {
                    other.releaseLeases(List.of(task.lease()), 0);
                    return other.findAndLockDueTasks(claim(TaskTable.EXECUTABLE, 0, 1, "new"));
                });
                returnsInTime(takeover);
                old = held.release();
                taken = takeover.join();
            }

            assertThat(old).isInstanceOf(taken.isEmpty() ? Committed.class : Conflict.class);
            assertThat(repository.findTasksOfInstances(List.of(id))).isEqualTo(taken);
        });
    }

    @OnEveryStore
    void aStepDecidedBeforeAPauseDoesNotCommitAfterIt(TestStore store) {
        eachHold(store, (hold, id) -> {
            commit(creating(instance(id)));

            Outcome outcome = race(hold, update(id).guard(new Guard.Epoch(0)), pause(id));

            assertCommitted(outcome.rival());
            assertThat(outcome.held()).isNotInstanceOf(CommitResult.Failed.class);
            assertThat(live(id).head().status()).isEqualTo(InstanceStatus.PAUSED);
            assertThat(outcome.rival()).isEqualTo(new Committed(live(id).head()));
            assertThat(live(id).head().revision()).isEqualTo(outcome.heldWon() ? 3 : 2);
        });
    }

    @OnEveryStore
    void twoLastPathsCannotEachSeeTheOtherAlive(TestStore store) {
        eachHold(store, (hold, id) -> {
            commit(creating(instance(id)));

            race(hold, update(id).guard(new Guard.Revision(1)), update(id).guard(new Guard.Revision(1)))
                    .assertOneWon();

            assertThat(live(id).head().revision()).isEqualTo(2);
        });
    }

    @OnEveryStore
    void aStartOfAnOldGenerationDoesNotCommitOnceAStopHasReturned(TestStore store) {
        // The first round finds no row for the flow, and the second finds one.
        for (List<Point> holds : List.of(HOLDS, HOLDS.reversed())) {
            open(store);
            for (int generation = 0; generation < holds.size(); generation++) {
                String id = "i" + generation;
                Guard guard = new Guard.Generation(FLOW, generation);

                Outcome outcome =
                        race(holds.get(generation), creating(instance(id)).guard(guard), raiseGeneration(generation));

                assertCommitted(outcome.rival());
                if (outcome.rivalReturnedFirst() || !outcome.heldWon()) {
                    assertThat(outcome.held()).isEqualTo(new Conflict(guard));
                    assertThat(repository.findInstance(InstanceTable.LIVE, id)).isEmpty();
                }
            }
            database.close();
        }
    }

    @OnEveryStore(except = TestStore.SQLITE)
    void unitsThatShareAGenerationDoNotWaitForEachOther(TestStore store) {
        open(store);
        Guard guard = new Guard.Generation(FLOW, 0);
        try (HeldCommit held = new HeldCommit(
                repository, Point.WRITTEN, creating(instance("i")).guard(guard))) {
            Rows.commit(otherNode(), creating(instance("j")).guard(guard));
            assertCommitted(held.release());
        }
    }

    @OnEveryStore
    void anEventAndItsWaitCannotMissEachOther(TestStore store) {
        eachHold(store, (hold, id) -> {
            int stripe = HOLDS.indexOf(hold);
            // The first round finds no row for the fence, and the second finds one.
            for (int round = 0; round < 2; round++) {
                Fence seen = repository.findFence(stripe);

                Outcome outcome = race(
                        hold,
                        unit().guard(new Guard.FenceCount(stripe, Fence.Side.WAITER, seen.waited()))
                                .raise(stripe, Fence.Side.SENDER),
                        unit().guard(new Guard.FenceCount(stripe, Fence.Side.SENDER, seen.sent()))
                                .raise(stripe, Fence.Side.WAITER));

                outcome.assertOneWon();
                assertThat(repository.findFence(stripe))
                        .isEqualTo(seen.raised(outcome.heldWon() ? Fence.Side.SENDER : Fence.Side.WAITER));
            }
        });
    }

    @OnEveryStore
    void aDocumentHasOneWriterOfEachRevision(TestStore store) {
        eachHold(store, (hold, id) -> {
            DocumentKey key = Shelf.UNIQUE_KEYS.key(id);
            for (long seen = Document.ABSENT; seen < 2; seen++) {
                Outcome outcome =
                        race(hold, unit().putNext(key, seen, null, "held"), unit().putNext(key, seen, null, "rival"));

                outcome.assertOneWon();
                assertThat(repository.findDocument(key))
                        .contains(new Document(key, seen + 1, null, outcome.heldWon() ? "held" : "rival"));
            }
        });
    }

    @OnEveryStore
    void twoBranchesThatArriveTogetherOpenTheirJoinAndKeepBothResults(TestStore store) {
        eachHold(store, (hold, id) -> {
            String joinId = "t" + id;
            commit(creating(instance(id)).createTask(join(joinId, 0, 1)));

            Outcome outcome = race(
                    hold,
                    update(id, set("a", "1")).pull(new BranchPull(joinId, 0, true, 7)),
                    update(id, set("b", "2")).pull(new BranchPull(joinId, 1, false, 7)));

            assertThat(List.of(outcome.held(), outcome.rival())).allSatisfy(Rows::assertCommitted);
            assertThat(stored(joinId))
                    .isEqualTo(
                            join(joinId).with(new Branches(List.of(), true)).with(TaskState.of(TaskStatus.PENDING, 7)));
            assertThat(live(id).variables()).isEqualTo(Map.of("a", "1", "b", "2"));
        });
    }

    @OnEveryStore
    void aReadSeesNothingOfAnOpenTransactionAndDoesNotWaitForIt(TestStore store) {
        open(store);
        try (HeldCommit held = new HeldCommit(
                repository, Point.WRITTEN, creating(instance("i")).createTask(pending("t1", 1)))) {
            assertThat(repository.findInstance(InstanceTable.LIVE, "i")).isEmpty();
            assertThat(repository.findTask("t1")).isEmpty();
            assertCommitted(held.release());
        }
    }

    private void eachHold(TestStore store, BiConsumer<Point, String> test) {
        open(store);
        HOLDS.forEach(hold -> test.accept(hold, hold.name()));
    }

    private Outcome race(Point hold, UnitOfWork.Builder heldUnit, UnitOfWork.Builder rivalUnit) {
        CompletableFuture<Void> begun = new CompletableFuture<>();
        Intercepted other = new Intercepted(otherNode(), point -> begun.complete(null));
        try (HeldCommit held = new HeldCommit(repository, hold, heldUnit)) {
            CompletableFuture<CommitResult> rival = HeldCommit.inBackground(() -> other.commit(rivalUnit));
            begun.join();
            boolean rivalReturnedFirst = returnsInTime(rival);
            return new Outcome(held.release(), rival.join(), rivalReturnedFirst);
        }
    }

    private static boolean returnsInTime(CompletableFuture<?> rival) {
        return rival.handle((result, failure) -> true)
                .completeOnTimeout(false, HEAD_START_MILLIS, TimeUnit.MILLISECONDS)
                .join();
    }

    /** Without history, whose unique position would catch a race that the guard had let through. */
    private static UnitOfWork.Builder consume(TaskRow task, String variable) {
        return update(task.instanceId(), set(variable, "1"))
                .guard(Guard.Task.of(task))
                .deleteTask(task.id());
    }
}
