package dev.sluice.acceptance.store;

import static dev.sluice.acceptance.store.Rows.FLOW;
import static dev.sluice.acceptance.store.Rows.claim;
import static dev.sluice.acceptance.store.Rows.creating;
import static dev.sluice.acceptance.store.Rows.instance;
import static dev.sluice.acceptance.store.Rows.pending;
import static dev.sluice.acceptance.store.Rows.raiseGeneration;
import static dev.sluice.acceptance.store.Rows.set;
import static dev.sluice.acceptance.store.Rows.unit;
import static dev.sluice.acceptance.store.Rows.update;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.acceptance.OnEveryStore;
import dev.sluice.acceptance.TestStore;
import dev.sluice.internal.store.EngineRepository;
import dev.sluice.internal.store.commit.Intercepted.Point;
import dev.sluice.internal.store.row.Fence;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskTable;
import dev.sluice.internal.store.unit.CommitResult;
import dev.sluice.internal.store.unit.Guard;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

class SeveralNodesTest extends StoreTest {
    @OnEveryStore
    void nodesCanCreateTheSchemaAtTheSameTime(TestStore store) {
        database = store.createUnused();
        repository = database.source().open();
        List<EngineRepository> nodes = Stream.generate(
                        () -> database.allowsSeveralNodes() ? database.source().open() : repository)
                .limit(3)
                .toList();

        together(nodes, node -> {
                    node.ensureIndexes();
                    return node.commitWork(unit().raise(1, Fence.Side.SENDER).build());
                })
                .stream()
                .map(CompletableFuture::join)
                .forEach(Rows::assertCommitted);

        assertThat(repository.findFence(1).sent()).isEqualTo(3);
    }

    @OnEveryStore
    void eachTaskIsClaimedOnce(TestStore store) {
        open(store);
        Rows.commit(repository, IntStream.range(0, 90).mapToObj(n -> unit().createTask(pending("t" + n, n))));

        List<String> claimed = together(
                        List.of(repository, otherNode(), otherNode()),
                        node -> Stream.generate(() -> node.findAndLockDueTasks(claim(TaskTable.EXECUTABLE, 0, 4, "k")))
                                .takeWhile(tasks -> !tasks.isEmpty())
                                .flatMap(List::stream)
                                .toList())
                .stream()
                .flatMap(tasks -> tasks.join().stream())
                .map(TaskRow::id)
                .toList();

        assertThat(claimed).hasSize(90).doesNotHaveDuplicates();
    }

    @OnEveryStore
    void aStopGetsThroughALoadAndNothingIsStartedOrClaimedAfterIt(TestStore store) throws InterruptedException {
        open(store);
        CountDownLatch busy = new CountDownLatch(20);
        List<CompletableFuture<CommitResult>> load =
                together(List.of(repository, repository, otherNode(), otherNode()), node -> {
                    while (true) {
                        String id = UUID.randomUUID().toString();
                        CommitResult result = node.commitWork(creating(instance(id))
                                .createTask(pending("t" + id, 0))
                                .guard(new Guard.Generation(FLOW, 0))
                                .build());
                        node.findAndLockDueTasks(claim(TaskTable.EXECUTABLE, 0, 1, "k"));
                        busy.countDown();
                        if (!(result instanceof CommitResult.Committed)) {
                            return result;
                        }
                    }
                });
        assertThat(busy.await(1, TimeUnit.MINUTES)).isTrue();

        commit(raiseGeneration(0));
        List<TaskRow> atTheStop = repository.findTasksOfInstances(List.of("i"));

        assertThat(load).extracting(CompletableFuture::join).hasOnlyElementsOfType(CommitResult.Conflict.class);
        assertThat(repository.findTasksOfInstances(List.of("i"))).containsExactlyInAnyOrderElementsOf(atTheStop);
    }

    @OnEveryStore
    void aReadOfBothTablesOfTasksSeesOneMoment(TestStore store) {
        open(store);
        commit(unit().createTask(pending("t0", 0)));
        CompletableFuture<Boolean> moves = HeldCommit.inBackground(() -> {
            for (int n = 0; n < 30; n++) {
                commit(unit().deleteTask("t0").createTask(pending("x0", 0)));
                commit(unit().deleteTask("x0").createTask(pending("t0", 0)));
            }
            return true;
        });
        do {
            assertThat(repository.findTasksOfInstances(List.of("i"))).hasSize(1);
            assertThat(repository.findTasks(List.of("t0", "x0"))).hasSize(1);
        } while (!moves.isDone());
        assertThat(moves.join()).isTrue();
    }

    @OnEveryStore(except = TestStore.SQLITE)
    void aNodeThatFreezesInATransactionHoldsUpNoOtherForGood(TestStore store) {
        open(store);
        commit(creating(instance("i")));
        try (HeldCommit frozen = new HeldCommit(
                repository, Point.WRITTEN, update("i", set("frozen", "1")).guard(new Guard.Generation(FLOW, 0)))) {
            Rows.commit(otherNode(), raiseGeneration(0), update("i", set("other", "1")));

            assertThat(frozen.release()).isInstanceOf(CommitResult.Conflict.class);
        }
        assertThat(live("i").variables()).containsOnlyKeys("other");
    }

    @OnEveryStore(except = {TestStore.SQLITE, TestStore.PGBOUNCER})
    void aHintReachesAnotherNodeAndNotItsSender(TestStore store) throws InterruptedException {
        open(store);
        AtomicInteger echoes = new AtomicInteger();
        CountDownLatch heard = new CountDownLatch(3);
        repository.onDueWorkHint(echoes::incrementAndGet);
        otherNode().onDueWorkHint(heard::countDown);

        // One that is sent before the other node listens is lost, as a hint may be.
        for (int n = 0; n < 1_000 && !heard.await(30, TimeUnit.MILLISECONDS); n++) {
            repository.hintDueWork();
        }

        assertThat(heard.getCount()).isZero();
        assertThat(echoes).hasValue(0);
    }

    @OnEveryStore
    void theClockIsInMillisecondsSinceTheEpoch(TestStore store) {
        open(store);
        long now = System.currentTimeMillis();
        assertThat(repository.currentTimeMillis()).isBetween(now - 600_000, now + 600_000);
    }

    private static <T> List<CompletableFuture<T>> together(
            List<EngineRepository> nodes, Function<EngineRepository, T> work) {
        return nodes.stream()
                .map(node -> HeldCommit.inBackground(() -> work.apply(node)))
                .toList();
    }
}
