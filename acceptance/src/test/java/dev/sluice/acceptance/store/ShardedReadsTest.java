package dev.sluice.acceptance.store;

import static dev.sluice.acceptance.store.Rows.FLOW;
import static dev.sluice.acceptance.store.Rows.creating;
import static dev.sluice.acceptance.store.Rows.instance;
import static dev.sluice.acceptance.store.Rows.task;
import static dev.sluice.acceptance.store.Rows.unit;
import static dev.sluice.acceptance.store.Rows.update;
import static dev.sluice.acceptance.store.Shard.onSecondShard;
import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import dev.sluice.acceptance.Chunks;
import dev.sluice.acceptance.PrivateServer;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import dev.sluice.internal.state.Partition;
import dev.sluice.internal.store.EngineRepository;
import dev.sluice.internal.store.StoreUrls;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.query.InstanceFilter;
import dev.sluice.internal.store.row.Fence;
import dev.sluice.internal.store.row.Skim;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskState;
import dev.sluice.internal.store.task.TaskStatus;
import dev.sluice.internal.store.task.TaskTable;
import dev.sluice.internal.store.task.TaskUpdate;
import dev.sluice.internal.store.unit.CommitResult;
import dev.sluice.internal.store.unit.UnitOfWork;
import dev.sluice.mongodb.MongoStore;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.bson.BsonDocument;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** What a read sees of a commit that one shard has applied and the other has not. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ShardedReadsTest {
    private static final String DATABASE = "sluice";
    private static final TaskState WAITING = TaskState.of(TaskStatus.WAITING, 0);
    private static final Duration LONG_ENOUGH_TO_READ = Duration.ofMillis(500);

    /** Its task is on the first shard, as those of 0.1.0 are. */
    private static final String OLD = onSecondShard("old");

    private static final TaskRow OLD_TASK = task("x-of-0.1.0", OLD, WAITING);

    private PrivateServer cluster;
    private MongoClient root;
    private Chunks chunks;
    private EngineRepository node;

    @BeforeAll
    void shardAStore() throws IOException {
        Assumptions.assumeTrue(TestStore.MONGODB.isSelected());
        // Skips, or under CI fails, where the server's programs cannot be had.
        TestStore.MONGODB.serverUrl();
        cluster = new PrivateServer("mongos");
        root = MongoClients.create(PrivateServer.asRoot(cluster.url()));
        root.getDatabase("admin").runCommand(BsonDocument.parse("{balancerStop: 1}"));
        try (EngineRepository early = StoreUrls.resolve(cluster.url()).open()) {
            early.ensureIndexes();
            Rows.commit(early, creating(instance(OLD)).createTask(OLD_TASK));
        }
        MongoStore.shard(root, DATABASE);
        chunks = new Chunks(root, DATABASE);
        chunks.settle();
        node = StoreUrls.resolve(cluster.url()).open();
    }

    @AfterAll
    void stop() throws Exception {
        for (AutoCloseable part : Arrays.asList(node, root, cluster)) {
            if (part != null) {
                part.close();
            }
        }
    }

    @Test
    void aReadSeesOneMomentWhileAPartitionsCollectionsAreOnDifferentShards() {
        String id = onSecondShard("apart");
        Rows.commit(node, unit().createTask(task("t0", id, WAITING)));
        Rig.await("the chunk to move", () -> chunks.tryMove("external_tasks", 0));
        CompletableFuture<Boolean> swaps = HeldCommit.inBackground(() -> {
            for (int n = 0; n < 30; n++) {
                Rows.commit(node, unit().deleteTask("t0").createTask(task("x0", id, WAITING)));
                Rows.commit(node, unit().deleteTask("x0").createTask(task("t0", id, WAITING)));
            }
            return true;
        });
        try {
            do {
                assertThat(node.findTasksOfInstances(List.of(id))).hasSize(1);
            } while (!swaps.isDone());
        } finally {
            swaps.join();
            chunks.settle();
        }
    }

    @Test
    void whoeverHasSeenAWaitsFenceFindsTheWait() {
        List<Predicate<TaskRow>> waysToFind = List.of(
                wait -> node.findLongestWait(wait.content().queue()).isPresent(),
                wait -> node.findTask(wait.id()).isPresent(),
                wait -> node.findTasks(List.of(wait.id(), "x-elsewhere")).contains(wait),
                wait -> node.findVisits(wait.instanceId()).contains(wait));
        IntStream.range(0, waysToFind.size()).forEach(way -> {
            String id = onSecondShard("late" + way);
            TaskRow wait =
                    new TaskRow(idBeside(id, 0), TaskKind.WORKER, FLOW, id, 100, WAITING, Rows.content(1, id), null);

            whileCommitting(
                    creating(instance(id)).createTask(wait).raise(way, Fence.Side.WAITER),
                    1,
                    LONG_ENOUGH_TO_READ,
                    commit -> {
                        Rig.await("the fence", () -> node.findFence(way).waited() == 1);

                        assertThat(wait).as("way %d", way).matches(waysToFind.get(way));
                    });
        });
    }

    @Test
    void aSearchDoesNotPairAnInstancesNewRowWithItsOldTask() {
        InstanceFilter atTheStep = new InstanceFilter();
        atTheStep.step = OLD_TASK.content().step();
        Supplier<List<InstanceRow>> search =
                () -> node.skimInstances(InstanceTable.LIVE, atTheStep, null, 1_000, Skim.MANY);
        assertThat(search.get()).contains(instance(OLD));

        whileCommitting(update(OLD).deleteTask(OLD_TASK.id()), 0, LONG_ENOUGH_TO_READ, commit -> {
            Rig.await(
                    "the new row",
                    () -> !node.findInstance(InstanceTable.LIVE, OLD)
                            .orElseThrow()
                            .equals(instance(OLD)));

            assertThat(search.get()).extracting(InstanceRow::id).doesNotContain(OLD);
        });
    }

    @Test
    void aLeaseThatIsJustBeingGivenBackIsNotFoundWithoutItsLock() {
        for (int round = 0; round < 10; round++) {
            String id = onSecondShard("leased" + round);
            UnitOfWork.Builder leasing = unit();
            // The fence takes it across shards.
            UnitOfWork.Builder givingBack = unit().raise(9, Fence.Side.WAITER);
            for (int n = 0; n < 500; n++) {
                TaskRow task = task(idBeside(id, n), id, TaskState.locked(0, "k", "node"));
                leasing.createTask(task);
                givingBack.updateTask(new TaskUpdate(task.id(), task.content(), TaskState.of(TaskStatus.PENDING, 0)));
            }
            Rows.commit(node, leasing);

            whileCommitting(givingBack, 1, Duration.ofMillis(50), commit -> {
                while (!commit.isDone()) {
                    assertThat(node.findExpiredLeases(TaskTable.EXTERNAL, 0, 500))
                            .allMatch(task -> task.state().status() == TaskStatus.LOCKED);
                }
            });
        }
    }

    private void whileCommitting(UnitOfWork.Builder unit, int slowShard, Duration delay, Consumer<Future<?>> check) {
        String name = MongoStore.shardingState(root, DATABASE).shards().get(slowShard);
        CompletableFuture<CommitResult> commit;
        try (Shard slow = Shard.named(name, root, cluster.url())) {
            slow.delayCommits(delay);
            commit = HeldCommit.inBackground(() -> node.commitWork(unit.build()));
            check.accept(commit);
        }
        assertThat(commit.join()).isInstanceOf(CommitResult.Committed.class);
    }

    /** For an external task in the instance's partition. */
    private static String idBeside(String instanceId, int number) {
        return "x" + number + instanceId + Partition.tag(Partition.ofInstance(instanceId));
    }
}
