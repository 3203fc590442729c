package dev.sluice.mongodb.internal;

import static dev.sluice.mongodb.internal.Fields.ID;
import static dev.sluice.mongodb.internal.Schema.DUE_AT;

import com.mongodb.client.ClientSession;
import com.mongodb.client.model.DeleteManyModel;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.UpdateOneModel;
import com.mongodb.client.model.Updates;
import dev.sluice.internal.state.Partition;
import dev.sluice.internal.store.commit.HandlersPart;
import dev.sluice.internal.store.commit.Hints;
import dev.sluice.internal.store.row.OutboxRow;
import dev.sluice.internal.store.row.Skim;
import dev.sluice.internal.store.row.StoreFormat;
import dev.sluice.internal.store.shared.JoinedTransaction;
import dev.sluice.internal.store.shared.StepTransaction;
import dev.sluice.internal.store.task.Claim;
import dev.sluice.internal.store.task.Lease;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskState;
import dev.sluice.internal.store.task.TaskStatus;
import dev.sluice.internal.store.task.TaskTable;
import dev.sluice.internal.store.unit.Homes;
import dev.sluice.mongodb.ShardingState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import org.bson.BsonDocument;
import org.bson.conversions.Bson;
import org.jspecify.annotations.Nullable;

/** The write side of the store contract on MongoDB. */
final class MongoRepository extends MongoQueries {
    private static final int WRITERS = Math.clamp(Runtime.getRuntime().availableProcessors() / 2, 2, 4);

    /** A node has one for each shard, up to this many. */
    private static final int MOST_WRITERS = 32;

    private final Writers writers;

    private final MongoHints hintChannel;
    private final Hints hints;

    /** Null unless the client is the application's, as a session works only with the client that began it. */
    private final MongoJoined.@Nullable Names joinedNames;

    MongoRepository(Connection connection, boolean isApplicationsClient) {
        this(connection, new Reads(connection, null), isApplicationsClient ? new MongoJoined.Names() : null);
    }

    private MongoRepository(Connection connection, Reads reads, MongoJoined.@Nullable Names joinedNames) {
        super(connection, reads);
        this.joinedNames = joinedNames;
        writers = new Writers(connection);

        hintChannel = new MongoHints(connection);
        hints = new Hints(hintChannel);
    }

    @Override
    protected MongoTransaction begin(String committerId) {
        return beginAt(Partition.namedBy(committerId));
    }

    private MongoTransaction beginAt(int home) {
        return new MongoTransaction(connection, writers, home, this::awaitEarlierGenerationsAfterCommit);
    }

    /** The home comes first, so that a fold takes the counts of one shard after another. */
    @Override
    protected String newCommitterId(int home) {
        return "c" + Partition.tag(home) + "-" + UUID.randomUUID();
    }

    @Override
    public Homes homes() {
        return unit -> {
            Layout layout = connection.layout();
            return layout.isSharded() ? layout.homeOf(Partition.of(unit)) : Partition.FIRST;
        };
    }

    @Override
    protected HandlersPart beginForHandler(String committerId, StepTransaction.Terms terms) {
        requireSharing(terms.type());
        return new MongoHandlersPart(begin(committerId), writers);
    }

    @Override
    public Class<? extends AutoCloseable> transactionType() {
        return ClientSession.class;
    }

    @Override
    public JoinedTransaction join(AutoCloseable transaction) {
        MongoJoined.Names names = requireSharing(transaction.getClass());
        ClientSession session = (ClientSession) transaction;
        Connection callers = connection.withCallersTimeout();
        return new MongoJoined(
                callers, session, names, new MongoRepository(callers, new Reads(callers, session), null));
    }

    private MongoJoined.Names requireSharing(Class<?> type) {
        if (!ClientSession.class.isAssignableFrom(type)) {
            throw JoinedTransaction.refusal(
                    "its store is on MongoDB, which needs a ClientSession and not a " + type.getName());
        }
        if (joinedNames == null) {
            throw JoinedTransaction.refusal(
                    "its store has a MongoClient of its own. Give it the application's, with MongoStore.of");
        }
        return joinedNames;
    }

    @Override
    public void awaitEarlierGenerations() {
        MongoErrors.run(writers::shutOutEarlierTransactions);
    }

    @Override
    public void ensureIndexes() {
        writers.sweepingDuring(
                () -> MongoErrors.run(() -> Schema.migrate(connection, new FormatFence(connection, writers))));
        hintChannel.collectionExists();
    }

    @Override
    public void finishUpgrade() {
        MongoErrors.run(() -> Schema.finishUpgrade(connection, new FormatFence(connection, writers)));
    }

    /** See {@link Sharding#spreadOver}. */
    ShardingState shard(List<String> shards) {
        Sharding sharding = new Sharding(connection, writers);
        ensureIndexes();
        findSchemaVersion().format().require(StoreFormat.V0_2, "Sharding");
        AtomicReference<ShardingState> state = new AtomicReference<>();
        writers.sweepingDuring(() -> state.set(sharding.spreadOver(shards)));
        return Objects.requireNonNull(state.get());
    }

    ShardingState shardingState() {
        return new Sharding(connection, writers).state();
    }

    @Override
    public int writers() {
        return Math.clamp(connection.layout().homes().size(), WRITERS, MOST_WRITERS);
    }

    @Override
    public boolean isExclusive() {
        return false;
    }

    @Override
    public long currentTimeMillis() {
        return MongoErrors.translating(connection::timeMillis);
    }

    @Override
    public void hintDueWork() {
        hints.send();
    }

    @Override
    public void onDueWorkHint(Runnable listener) {
        hints.listen(listener);
    }

    @Override
    public void close() {
        hints.close();
        writers.close();
        connection.close();
    }

    @Override
    public List<TaskRow> findAndLockDueTasks(Claim claim) {
        Layout layout = connection.layout();
        if (claim.limit() == 0) {
            return List.of();
        }
        return layout.isSharded()
                ? new ShardedClaim(reads, layout, claim)
                        .run((home, share) -> claimAt(home, layout.toShardOf(home), share))
                : claimAt(Partition.FIRST, Route.EVERYWHERE, claim);
    }

    private List<TaskRow> claimAt(int home, Route shard, Claim claim) {
        return retryingContention(() -> {
            try (MongoTransaction transaction = beginAt(home)) {
                List<TaskRow> claimed = transaction.claim(claim, shard);
                if (!claimed.isEmpty()) {
                    transaction.commit();
                }
                return claimed;
            }
        });
    }

    @Override
    public Set<String> renewLeases(Collection<Lease> leases, long until) {
        changeLeased(leases, Updates.set(DUE_AT, until));
        Set<Lease> held = Set.copyOf(leases);
        return skimTasks(held.stream().map(Lease::taskId).toList(), Skim.MANY).stream()
                .filter(task -> task.state().status() == TaskStatus.LOCKED && held.contains(task.lease()))
                .map(TaskRow::id)
                .collect(Collectors.toSet());
    }

    @Override
    public void releaseLeases(Collection<Lease> leases, long dueAt) {
        changeLeased(leases, Updates.set("state", Codec.encode(TaskState.of(TaskStatus.PENDING, dueAt))));
    }

    @Override
    public int eraseFlowEvents(long before, int limit) {
        Bson old = Filters.and(
                Filters.gte(ID, Codec.outboxId(OutboxRow.FLOW_STREAMS, 0)),
                Filters.lt(ID, Codec.outboxId(OutboxRow.PAST_FLOW_STREAMS, 0)),
                Filters.lt("time", before));
        Route route = connection.layout().toStream(OutboxRow.FLOW_STREAMS);
        List<BsonDocument> ids = reads.page(
                Search.along(Schema.OUTBOX, Reads.BY_ID, old, ID).on(route),
                limit,
                Skim.MANY,
                row -> row.part(ID).bson());
        if (!ids.isEmpty()) {
            MongoErrors.run(() -> writers.writeOutsideTransactions(
                    Schema.OUTBOX, List.of(new DeleteManyModel<>(route.and(Filters.in(ID, ids))))));
        }
        return ids.size();
    }

    /** Outside a transaction, where a write waits for a document rather than fail. */
    private void changeLeased(Collection<Lease> leases, Bson update) {
        Map<TaskTable, List<UpdateOneModel<BsonDocument>>> byTable = new EnumMap<>(TaskTable.class);
        Layout layout = connection.layout();
        for (Lease lease : leases) {
            Bson isHeld = Filters.and(
                    layout.byId(TaskTable.of(lease.taskId()).tableName(), lease.taskId()),
                    Schema.is(TaskStatus.LOCKED),
                    Filters.eq("state.token", lease.token()));
            byTable.computeIfAbsent(TaskTable.of(lease.taskId()), table -> new ArrayList<>())
                    .add(new UpdateOneModel<>(isHeld, update));
        }
        MongoErrors.run(() ->
                byTable.forEach((table, updates) -> writers.writeOutsideTransactions(table.tableName(), updates)));
    }
}
