package dev.sluice.mongodb.internal;

import static dev.sluice.mongodb.internal.Fields.ID;
import static dev.sluice.mongodb.internal.Schema.DUE_AT;
import static dev.sluice.mongodb.internal.Schema.QUEUE;
import static dev.sluice.mongodb.internal.Schema.STATUS;

import com.mongodb.client.ClientSession;
import com.mongodb.client.model.Accumulators;
import com.mongodb.client.model.Aggregates;
import com.mongodb.client.model.DeleteManyModel;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Sorts;
import com.mongodb.client.model.UpdateOneModel;
import com.mongodb.client.model.Updates;
import dev.sluice.internal.store.commit.HandlersPart;
import dev.sluice.internal.store.commit.Hints;
import dev.sluice.internal.store.commit.TransactionalRepository;
import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.instance.InstanceSnapshot;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.query.IncidentFilter;
import dev.sluice.internal.store.query.InstanceFilter;
import dev.sluice.internal.store.query.TaskFilter;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.Fence;
import dev.sluice.internal.store.row.IncidentRow;
import dev.sluice.internal.store.row.OutboxRow;
import dev.sluice.internal.store.row.Position;
import dev.sluice.internal.store.row.SchemaVersion;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.row.Skim;
import dev.sluice.internal.store.shared.JoinedTransaction;
import dev.sluice.internal.store.shared.StepTransaction;
import dev.sluice.internal.store.task.Claim;
import dev.sluice.internal.store.task.Lease;
import dev.sluice.internal.store.task.QueueHead;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskState;
import dev.sluice.internal.store.task.TaskStatus;
import dev.sluice.internal.store.task.TaskTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.bson.BsonDocument;
import org.bson.conversions.Bson;
import org.jspecify.annotations.Nullable;

/** The store contract on MongoDB. */
final class MongoRepository extends TransactionalRepository {
    private static final int WRITERS = Math.clamp(Runtime.getRuntime().availableProcessors() / 2, 2, 4);

    private final Connection connection;
    private final Writers writers;
    private final Reads reads;
    private final MongoHints hintChannel;
    private final Hints hints;

    /** Null unless the client is the application's, as a session works only with the client that began it. */
    private final MongoJoined.@Nullable Names joinedNames;

    MongoRepository(Connection connection, boolean isApplicationsClient) {
        this(connection, new Reads(connection, null), isApplicationsClient ? new MongoJoined.Names() : null);
    }

    private MongoRepository(Connection connection, Reads reads, MongoJoined.@Nullable Names joinedNames) {
        this.connection = connection;
        this.joinedNames = joinedNames;
        writers = new Writers(connection);
        this.reads = reads;
        hintChannel = new MongoHints(connection);
        hints = new Hints(hintChannel);
    }

    @Override
    protected MongoTransaction begin(String committerId) {
        return begin();
    }

    private MongoTransaction begin() {
        return new MongoTransaction(connection, writers, this::awaitEarlierGenerationsAfterCommit);
    }

    @Override
    protected HandlersPart beginForHandler(String committerId, StepTransaction.Terms terms) {
        requireSharing(terms.type());
        return new MongoHandlersPart(begin(), writers);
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

    @Override
    public SchemaVersion findSchemaVersion() {
        return MongoErrors.translating(() -> Schema.readVersion(connection));
    }

    @Override
    public int writers() {
        return WRITERS;
    }

    @Override
    public boolean isExclusive() {
        return false;
    }

    @Override
    public long currentTimeMillis() {
        return MongoErrors.translating(connection::hello)
                .getDateTime("localTime")
                .getValue();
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
        return claim.limit() == 0
                ? List.of()
                : retryingContention(() -> {
                    try (MongoTransaction transaction = begin()) {
                        List<TaskRow> claimed = transaction.claim(claim);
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
        List<BsonDocument> ids = reads.first(
                Schema.OUTBOX,
                Reads.BY_ID,
                old,
                List.of(ID),
                limit,
                Skim.MANY,
                row -> row.part(ID).bson());
        if (!ids.isEmpty()) {
            MongoErrors.run(() -> writers.writeOutsideTransactions(
                    Schema.OUTBOX, List.of(new DeleteManyModel<>(Filters.in(ID, ids)))));
        }
        return ids.size();
    }

    /** Outside a transaction, where a write waits for a document rather than fail. */
    private void changeLeased(Collection<Lease> leases, Bson update) {
        Map<TaskTable, List<UpdateOneModel<BsonDocument>>> byTable = new EnumMap<>(TaskTable.class);
        for (Lease lease : leases) {
            Bson isHeld = Filters.and(
                    Filters.eq(lease.taskId()), Schema.is(TaskStatus.LOCKED), Filters.eq("state.token", lease.token()));
            byTable.computeIfAbsent(TaskTable.of(lease.taskId()), table -> new ArrayList<>())
                    .add(new UpdateOneModel<>(isHeld, update));
        }
        MongoErrors.run(() ->
                byTable.forEach((table, updates) -> writers.writeOutsideTransactions(table.tableName(), updates)));
    }

    @Override
    public List<InstanceRow> skimInstances(InstanceTable table, Collection<String> ids, Skim skim) {
        return reads.byIds(table.tableName(), ids, skim, Codec::instance);
    }

    @Override
    public List<InstanceSnapshot> skimSnapshots(Collection<String> ids, Skim skim) {
        return ids.isEmpty() ? List.of() : InstanceSnapshot.assemble(reads.instancesAndTasks(ids, skim));
    }

    @Override
    public List<InstanceRow> skimInstances(
            InstanceTable table, InstanceFilter filter, @Nullable Position after, int limit, Skim skim) {
        return reads.page(Search.of(table, filter, after), limit, skim, Codec::instance);
    }

    @Override
    public long countInstances(InstanceTable table, InstanceFilter filter) {
        return reads.count(Search.of(table, filter, null));
    }

    @Override
    public List<TaskRow> skimTasks(Collection<String> ids, Skim skim) {
        List<TaskTable> tables = ids.stream().map(TaskTable::of).distinct().toList();
        return switch (tables.size()) {
            case 0 -> List.of();
            case 1 -> reads.byIds(tables.getFirst().tableName(), ids, skim, Codec::task);
            default -> reads.tasksOfBothTables(Reads.BY_ID, Filters.in(ID, ids), skim);
        };
    }

    @Override
    public List<TaskRow> findTasksOfInstances(Collection<String> instanceIds) {
        return instanceIds.isEmpty()
                ? List.of()
                : reads.tasksOfBothTables(Schema.BY_INSTANCE, Filters.in("instanceId", instanceIds), Skim.WHOLE);
    }

    @Override
    public List<TaskRow> skimVisits(Collection<String> instanceIds, Skim skim) {
        return instanceIds.isEmpty()
                ? List.of()
                : reads.tasksOfBothTables(Schema.BY_INSTANCE, Conditions.visitsOf(instanceIds), skim);
    }

    @Override
    public List<TaskRow> skimTasks(TaskFilter filter, @Nullable Position after, int limit, Skim skim) {
        return reads.page(Search.of(filter, after), limit, skim, Codec::task);
    }

    @Override
    public long countTasks(TaskFilter filter) {
        return reads.count(Search.of(filter, null));
    }

    @Override
    public List<QueueHead> findQueueHeads(TaskTable table) {
        List<Bson> firstOfEachQueue = List.of(
                Aggregates.match(Schema.is(TaskStatus.PENDING)),
                Aggregates.sort(Sorts.ascending(STATUS, QUEUE, DUE_AT)),
                Aggregates.group("$" + QUEUE, Accumulators.first("dueAt", "$" + DUE_AT)));
        return reads.aggregate(
                table.tableName(),
                Schema.PENDING,
                firstOfEachQueue,
                head -> new QueueHead(head.text(ID), head.number("dueAt")));
    }

    @Override
    public List<QueueHead> findEarliestTasks(int limit) {
        return reads.first(
                TaskTable.EXECUTABLE.tableName(),
                Schema.EARLIEST,
                Schema.is(TaskStatus.PENDING),
                List.of(DUE_AT),
                limit,
                Skim.MANY,
                task -> new QueueHead(
                        task.part("content").text("queue"), task.part("state").number("dueAt")));
    }

    @Override
    public List<TaskRow> skimDueTasks(TaskTable table, String queue, long now, int limit, Skim skim) {
        return reads.first(
                table.tableName(),
                Schema.PENDING,
                Filters.and(Conditions.dueIn(queue, now), Schema.IS_KNOWN_KIND),
                List.of(DUE_AT),
                limit,
                skim,
                Codec::task);
    }

    @Override
    public long countDueTasks(TaskTable table, String queue, long now) {
        return reads.count(
                new Search(table.tableName(), Schema.PENDING, List.of(Aggregates.match(Conditions.dueIn(queue, now)))));
    }

    @Override
    public Optional<TaskRow> findLongestWait(String queue) {
        Bson waiting = Filters.and(Schema.is(TaskStatus.WAITING), Filters.eq(QUEUE, queue));
        return reads
                .first(
                        TaskTable.EXTERNAL.tableName(),
                        Schema.WAITING,
                        waiting,
                        List.of(DUE_AT, ID),
                        1,
                        Skim.WHOLE,
                        Codec::task)
                .stream()
                .findFirst();
    }

    @Override
    public List<TaskRow> findExpiredLeases(TaskTable table, long now, int limit) {
        Bson expired = Filters.and(Schema.is(TaskStatus.LOCKED), Filters.lte(DUE_AT, now), Schema.IS_KNOWN_KIND);
        return reads.first(
                table.tableName(), Schema.LOCKED, expired, List.of(DUE_AT), limit, Skim.of(limit), Codec::task);
    }

    @Override
    public Optional<IncidentRow> findIncident(String id) {
        return reads.byIds(Schema.INCIDENTS, List.of(id), Skim.WHOLE, Codec::incident).stream()
                .findFirst();
    }

    @Override
    public List<IncidentRow> searchIncidents(IncidentFilter filter, @Nullable Position after, int limit) {
        return reads.page(Search.of(filter, after), limit, Skim.WHOLE, Codec::incident);
    }

    @Override
    public long countIncidents(IncidentFilter filter) {
        return reads.count(Search.of(filter, null));
    }

    @Override
    public List<OutboxRow> skimOutbox(String stream, long from, int limit, Skim skim) {
        return reads.first(
                Schema.OUTBOX, Reads.BY_ID, Conditions.inStream(stream, from), List.of(ID), limit, skim, Codec::outbox);
    }

    @Override
    public List<Document> skimDocuments(Shelf shelf, Collection<String> ids, Skim skim) {
        return reads.byIds(shelf.tableName(), ids, skim, stored -> Codec.document(shelf, stored));
    }

    @Override
    public List<Document> skimDocuments(Shelf shelf, String prefix, @Nullable String after, int limit, Skim skim) {
        Bson range = Filters.and(
                prefix.isEmpty() ? Filters.empty() : Conditions.idBeginsWith(prefix),
                after == null ? Filters.empty() : Filters.gt(ID, after));
        return reads.first(
                shelf.tableName(),
                Reads.BY_ID,
                range,
                List.of(ID),
                limit,
                skim,
                stored -> Codec.document(shelf, stored));
    }

    @Override
    public List<Document> skimExpiredDocuments(Shelf shelf, long now, int limit, Skim skim) {
        return reads.first(
                shelf.tableName(),
                Schema.BY_EXPIRY,
                Filters.lte("expiresAt", now),
                List.of("expiresAt"),
                limit,
                skim,
                stored -> Codec.document(shelf, stored));
    }

    @Override
    public Fence findFence(int stripe) {
        return reads.byIds(Schema.MAILBOX_FENCES, List.of(stripe), Skim.WHOLE, Codec::fence).stream()
                .findFirst()
                .orElse(new Fence(stripe, 0, 0));
    }
}
