package dev.sluice.acceptance.store;

import static dev.sluice.acceptance.store.Rows.FLOW;
import static dev.sluice.acceptance.store.Rows.QUEUE;
import static dev.sluice.acceptance.store.Rows.claim;
import static dev.sluice.acceptance.store.Rows.creating;
import static dev.sluice.acceptance.store.Rows.instance;
import static dev.sluice.acceptance.store.Rows.raiseGeneration;
import static dev.sluice.acceptance.store.Rows.set;
import static dev.sluice.acceptance.store.Rows.task;
import static dev.sluice.acceptance.store.Rows.unit;
import static dev.sluice.acceptance.store.Rows.update;
import static dev.sluice.acceptance.store.Shard.onSecondShard;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Updates;
import dev.sluice.acceptance.ChunkMover;
import dev.sluice.acceptance.Chunks;
import dev.sluice.acceptance.PrivateServer;
import dev.sluice.acceptance.Rig;
import dev.sluice.acceptance.TestStore;
import dev.sluice.internal.state.Partition;
import dev.sluice.internal.store.EngineRepository;
import dev.sluice.internal.store.StoreUrls;
import dev.sluice.internal.store.commit.Intercepted;
import dev.sluice.internal.store.instance.InstanceSnapshot;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.query.InstanceFilter;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskState;
import dev.sluice.internal.store.task.TaskStatus;
import dev.sluice.internal.store.task.TaskTable;
import dev.sluice.internal.store.unit.CommitResult;
import dev.sluice.internal.store.unit.Guard;
import dev.sluice.mongodb.MongoStore;
import dev.sluice.mongodb.ShardingState;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/**
 * One store on a cluster of two shards, which is sharded while it is in use. Its nodes have only readWrite. The other tests run on
 * such a cluster through {@code scripts/soak sharded}.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ShardedMongoTest {
    private static final String DATABASE = "sluice";
    private static final String OLD = onSecondShard("old");
    private static final TaskRow OLD_TASK = task("x-of-0.1.0", OLD, TaskState.of(TaskStatus.WAITING, 0));

    private PrivateServer cluster;
    private MongoClient root;
    private Chunks chunks;
    private EngineRepository node;

    /** It has been open since before the store was sharded. */
    private EngineRepository earlyNode;

    @BeforeAll
    void shardAStoreThatHasRowsOfTheLastRelease() throws IOException {
        Assumptions.assumeTrue(TestStore.MONGODB.isSelected());
        // Skips, or under CI fails, where the server's programs cannot be had.
        TestStore.MONGODB.serverUrl();
        cluster = new PrivateServer("mongos");
        root = MongoClients.create(PrivateServer.asRoot(cluster.url()));
        root.getDatabase("admin").runCommand(BsonDocument.parse("{balancerStop: 1}"));
        chunks = new Chunks(root, DATABASE);
        earlyNode = open(cluster.url());
        earlyNode.ensureIndexes();
        Rows.commit(earlyNode, creating(instance(OLD)).createTask(OLD_TASK).history("[]"));
        for (String collection : List.of("process_instances", "external_tasks", "outbox_events")) {
            root.getDatabase(DATABASE)
                    .getCollection(collection)
                    .updateMany(Filters.empty(), Updates.unset("partition"));
        }

        assertThat(MongoStore.shardingState(root, DATABASE).shards()).isEmpty();
        assertThat(MongoStore.shard(root, DATABASE).moving()).contains("process_instances");
        chunks.settle();
        node = open(cluster.url());
    }

    @AfterAll
    void stop() throws Exception {
        for (AutoCloseable part : Arrays.asList(node, earlyNode, root, cluster)) {
            if (part != null) {
                part.close();
            }
        }
    }

    @Test
    @Order(1)
    void shardingAgainFindsAllInItsPlace() {
        ShardingState state = MongoStore.shardingState(root, DATABASE);

        assertThat(state.shards()).hasSize(2);
        assertThat(state.moving()).isEmpty();
        assertThat(MongoStore.shard(root, DATABASE)).isEqualTo(state);
    }

    @Test
    void aUserWithOnlyReadWriteReadsAShardsClock() {
        assertThat(node.currentTimeMillis())
                .isBetween(System.currentTimeMillis() - 600_000, System.currentTimeMillis() + 600_000);
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void aShardCanBeLeftOut() {
        String primary = MongoStore.shardingState(root, DATABASE).shards().getFirst();

        ShardingState state = MongoStore.shard(root, DATABASE, primary);

        assertThat(state.shards()).containsExactly(primary);
        assertThat(state.moving()).contains("process_instances");
        try (EngineRepository later = open(cluster.url())) {
            assertThat(later.findSnapshot(OLD)).isPresent();
        }
    }

    @Test
    @Order(2)
    void onlyTheFoldsOfItsCountersTakeAChainAcrossShards() {
        try (Chains chains = new Chains(cluster.url())) {
            // The second shard has no copies of the generations until it has been used.
            chains.run(30);
            long foldsBefore = folds();
            Commits before = Commits.of(root);
            chains.run(100);
            Commits commits = Commits.of(root).since(before);

            assertThat(commits.onOneShard()).isGreaterThan(Chains.STEPS);
            // The router may count a fold a little after it can be read.
            assertThat(commits.onSeveral()).isLessThanOrEqualTo(folds() - foldsBefore + 1);
        }
    }

    @Test
    void whatTheLastReleaseStoredIsFoundAndGoesOn() {
        assertThat(node.findSnapshot(OLD)).contains(new InstanceSnapshot(instance(OLD), List.of(OLD_TASK)));

        Rows.commit(
                node,
                update(OLD)
                        .guard(Guard.Task.of(OLD_TASK))
                        .deleteTask(OLD_TASK.id())
                        .history("[]"));

        assertThat(node.findVisits(OLD)).isEmpty();
        assertThat(node.findOutbox(OLD, 0, 9)).hasSize(2);
    }

    @Test
    void anIdIsTakenOnceWhicheverShardItsTransactionIsOf() {
        String id = onSecondShard("once");
        Rows.commit(node, creating(instance(id)));

        // A group is at the home of its first unit.
        assertThat(node.commitPromptly(
                                List.of(unit().build(), creating(instance(id)).build()))
                        .getLast())
                .isInstanceOf(CommitResult.Failed.class);
        assertThat(root.getDatabase(DATABASE).getCollection("process_instances").countDocuments(Filters.eq(id)))
                .isOne();
    }

    @Test
    void aReadSeesWhatWasJustCommittedThroughAnotherRouter() {
        try (EngineRepository other = open(cluster.up("mongos-2"))) {
            for (int n = 0; n < 10; n++) {
                String id = "fresh-" + n;
                Rows.commit(node, creating(instance(id)));

                assertThat(other.findSnapshot(id)).isPresent();
            }
        }
    }

    @Test
    void anyUserAbortsTheTransactionOfAFrozenNode() {
        String id = onSecondShard("frozen");
        long generation = generation();
        Rows.commit(node, creating(instance(id)));
        try (HeldCommit held = new HeldCommit(
                node,
                Intercepted.Point.WRITTEN,
                update(id, set("frozen", "1")).guard(new Guard.Generation(FLOW, generation)))) {
            Rows.commit(earlyNode, raiseGeneration(generation), update(id, set("other", "1")));

            assertThat(held.release()).isInstanceOf(CommitResult.Conflict.class);
        }
        assertThat(node.findInstance(InstanceTable.LIVE, id).orElseThrow().variables())
                .containsOnlyKeys("other");
    }

    @Test
    void shardingIsRefusedWithoutTheRoleOrForShardsThatWillNotDo() {
        try (MongoClient limited = MongoClients.create(cluster.url())) {
            assertThatThrownBy(() -> MongoStore.shard(limited, DATABASE)).hasMessageContaining("clusterManager");
        }
        assertThatThrownBy(() -> MongoStore.shard(root, DATABASE, "shard-9")).hasMessageContaining("shards are");
    }

    /** Late, as it leaves chunks out of their places. */
    @Test
    @Order(Integer.MAX_VALUE - 1)
    void nothingIsStartedOrClaimedAfterAStopWhileTheGuardsMove() {
        try (ChunkMover mover = new ChunkMover(chunks, List.of("writer_fences", "flow_generations"))) {
            while (mover.moves() < Integer.getInteger("kills", 2)) {
                int moves = mover.moves();
                Rig.await("a chunk to move", () -> {
                    stopUnderLoad();
                    return mover.moves() > moves;
                });
            }
        }
    }

    private void stopUnderLoad() {
        long generation = generation();
        CountDownLatch busy = new CountDownLatch(4);
        List<CompletableFuture<CommitResult>> load = Stream.of(node, node, earlyNode)
                .map(each -> HeldCommit.inBackground(() -> startAndClaimUntilRefused(each, generation, busy)))
                .toList();
        Rig.await("the load", () -> busy.getCount() == 0);

        Rows.commit(generation % 2 == 0 ? node : earlyNode, raiseGeneration(generation));
        List<Long> atTheStop = startedAndUnclaimed();

        assertThat(load)
                .extracting(CompletableFuture::join)
                .containsOnly(new CommitResult.Conflict(new Guard.Generation(FLOW, generation)));
        assertThat(startedAndUnclaimed()).isEqualTo(atTheStop);
    }

    private static CommitResult startAndClaimUntilRefused(EngineRepository node, long generation, CountDownLatch busy) {
        while (true) {
            String id = UUID.randomUUID().toString();
            TaskRow task =
                    task("x" + id + Partition.tag(Partition.ofInstance(id)), id, TaskState.of(TaskStatus.PENDING, 0));
            CommitResult result = node.commitWork(creating(instance(id))
                    .createTask(task)
                    .guard(new Guard.Generation(FLOW, generation))
                    .build());
            node.findAndLockDueTasks(claim(TaskTable.EXTERNAL, generation, 2, "k"));
            busy.countDown();
            if (!(result instanceof CommitResult.Committed)) {
                return result;
            }
        }
    }

    private List<Long> startedAndUnclaimed() {
        return List.of(
                node.countInstances(InstanceTable.LIVE, new InstanceFilter()),
                node.countDueTasks(TaskTable.EXTERNAL, QUEUE, 0));
    }

    private long generation() {
        return revisionOf(Shelf.FLOW_STATES.key(FLOW));
    }

    private long folds() {
        return revisionOf(Shelf.COUNTER_TOTALS.key(Chains.FLOW_KEY));
    }

    private long revisionOf(DocumentKey key) {
        return node.findDocument(key).map(Document::revision).orElse(Document.ABSENT);
    }

    private static EngineRepository open(String url) {
        return StoreUrls.resolve(url).open();
    }
}
