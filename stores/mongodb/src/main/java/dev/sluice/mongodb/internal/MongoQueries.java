package dev.sluice.mongodb.internal;

import static dev.sluice.mongodb.internal.Fields.ID;
import static dev.sluice.mongodb.internal.Schema.DUE_AT;
import static dev.sluice.mongodb.internal.Schema.QUEUE;
import static dev.sluice.mongodb.internal.Schema.STATUS;

import com.mongodb.client.model.Accumulators;
import com.mongodb.client.model.Aggregates;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Sorts;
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
import dev.sluice.internal.store.row.StoredRow;
import dev.sluice.internal.store.task.QueueHead;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskStatus;
import dev.sluice.internal.store.task.TaskTable;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bson.conversions.Bson;
import org.jspecify.annotations.Nullable;

/** The read side of the store contract on MongoDB. */
abstract class MongoQueries extends TransactionalRepository {
    private static final String EXECUTABLE = TaskTable.EXECUTABLE.tableName();

    final Connection connection;
    final Reads reads;

    MongoQueries(Connection connection, Reads reads) {
        this.connection = connection;
        this.reads = reads;
    }

    @Override
    public boolean isPartitioned() {
        return true;
    }

    @Override
    public SchemaVersion findSchemaVersion() {
        return MongoErrors.translating(() -> Schema.readVersion(connection));
    }

    @Override
    public List<InstanceRow> skimInstances(InstanceTable table, Collection<String> ids, Skim skim) {
        return reads.byIds(table.tableName(), ids, skim, Codec::instance);
    }

    @Override
    public List<InstanceSnapshot> skimSnapshots(Collection<String> ids, Skim skim) {
        if (ids.isEmpty()) {
            return List.of();
        }
        List<Search> parts = Stream.concat(
                        Stream.of(InstanceTable.values()).map(table -> reads.withIds(table.tableName(), ids)),
                        reads.tasksOf(ids, Conditions.visitsOf(ids)).stream())
                .toList();
        return InstanceSnapshot.assemble(reads.<StoredRow>union(
                parts,
                skim,
                stored -> stored.bson().containsKey("head") ? Codec.instance(stored) : Codec.task(stored)));
    }

    @Override
    public List<InstanceRow> skimInstances(
            InstanceTable table, InstanceFilter filter, @Nullable Position after, int limit, Skim skim) {
        Search search = Search.of(table, filter, after);
        Supplier<List<InstanceRow>> page = () -> reads.page(search, limit, skim, Codec::instance);
        return connection.isThroughRouter() && search.joins()
                ? new RoutedJoins(connection, reads).checked(table, filter, page)
                : page.get();
    }

    @Override
    public long countInstances(InstanceTable table, InstanceFilter filter) {
        return reads.count(Search.of(table, filter, null));
    }

    @Override
    public List<TaskRow> skimTasks(Collection<String> ids, Skim skim) {
        List<Search> tables = ids.stream().collect(Collectors.groupingBy(TaskTable::of)).entrySet().stream()
                .map(table -> reads.withIds(table.getKey().tableName(), table.getValue()))
                .toList();
        return ids.isEmpty() ? List.of() : reads.union(tables, skim, Codec::task);
    }

    @Override
    public List<TaskRow> findTasksOfInstances(Collection<String> instanceIds) {
        return instanceIds.isEmpty()
                ? List.of()
                : reads.union(
                        reads.tasksOf(instanceIds, Filters.in("instanceId", instanceIds)), Skim.WHOLE, Codec::task);
    }

    @Override
    public List<TaskRow> skimVisits(Collection<String> instanceIds, Skim skim) {
        return instanceIds.isEmpty()
                ? List.of()
                : reads.union(reads.tasksOf(instanceIds, Conditions.visitsOf(instanceIds)), skim, Codec::task);
    }

    @Override
    public List<TaskRow> skimTasks(TaskFilter filter, @Nullable Position after, int limit, Skim skim) {
        return reads.page(searchOf(filter, after), limit, skim, Codec::task);
    }

    @Override
    public long countTasks(TaskFilter filter) {
        return reads.count(searchOf(filter, null));
    }

    /** With a business key it starts from the instances, whose partitions are among those of their tasks. */
    private Search searchOf(TaskFilter filter, @Nullable Position after) {
        return Search.of(filter, after).on(toRowsOf(filter.instanceId));
    }

    private Route toRowsOf(@Nullable String instanceId) {
        return instanceId == null ? Route.EVERYWHERE : connection.layout().toRowsOf(List.of(instanceId));
    }

    @Override
    public List<QueueHead> findQueueHeads(TaskTable table) {
        Bson pending = Aggregates.match(Schema.is(TaskStatus.PENDING));
        Bson order = Sorts.ascending(STATUS, QUEUE, DUE_AT);
        // After a stage that sorts, a router would fetch every task and group them itself.
        List<Bson> firstOfEachQueue = connection.isThroughRouter()
                ? List.of(pending, Aggregates.group("$" + QUEUE, Accumulators.top("dueAt", order, "$" + DUE_AT)))
                : List.of(
                        pending,
                        Aggregates.sort(order),
                        Aggregates.group("$" + QUEUE, Accumulators.first("dueAt", "$" + DUE_AT)));
        return reads.poll(
                new Search(table.tableName(), Schema.PENDING, firstOfEachQueue),
                Skim.WHOLE,
                head -> new QueueHead(head.text(ID), head.number("dueAt")));
    }

    @Override
    public List<QueueHead> findEarliestTasks(int limit) {
        return reads.poll(
                Search.along(EXECUTABLE, Schema.EARLIEST, Schema.is(TaskStatus.PENDING), DUE_AT),
                limit,
                Skim.MANY,
                task -> new QueueHead(
                        task.part("content").text("queue"), task.part("state").number("dueAt")));
    }

    @Override
    public List<TaskRow> skimDueTasks(TaskTable table, String queue, long now, int limit, Skim skim) {
        return reads.page(dueTasks(table, queue, now), limit, skim, Codec::task);
    }

    static Search dueTasks(TaskTable table, String queue, long now) {
        return Search.along(table.tableName(), Schema.PENDING, Conditions.claimable(queue, now), DUE_AT);
    }

    @Override
    public long countDueTasks(TaskTable table, String queue, long now) {
        return reads.count(
                new Search(table.tableName(), Schema.PENDING, List.of(Aggregates.match(Conditions.dueIn(queue, now)))));
    }

    @Override
    public Optional<TaskRow> findLongestWait(String queue) {
        Bson waiting = Filters.and(Schema.is(TaskStatus.WAITING), Filters.eq(QUEUE, queue));
        Search longestFirst = Search.along(TaskTable.EXTERNAL.tableName(), Schema.WAITING, waiting, DUE_AT, ID);
        return reads.page(longestFirst, 1, Skim.WHOLE, Codec::task).stream().findFirst();
    }

    @Override
    public List<TaskRow> findExpiredLeases(TaskTable table, long now, int limit) {
        Bson expired = Filters.and(Schema.is(TaskStatus.LOCKED), Filters.lte(DUE_AT, now), Schema.IS_KNOWN_KIND);
        return reads
                .poll(
                        Search.along(table.tableName(), Schema.LOCKED, expired, DUE_AT),
                        limit,
                        Skim.of(limit),
                        Codec::task)
                .stream()
                .filter(task -> task.state().status() == TaskStatus.LOCKED
                        && task.state().dueAt() <= now)
                .toList();
    }

    @Override
    public Optional<IncidentRow> findIncident(String id) {
        return reads.byIds(Schema.INCIDENTS, List.of(id), Skim.WHOLE, Codec::incident).stream()
                .findFirst();
    }

    @Override
    public List<IncidentRow> searchIncidents(IncidentFilter filter, @Nullable Position after, int limit) {
        return reads.page(Search.of(filter, after).on(toRowsOf(filter.instanceId)), limit, Skim.WHOLE, Codec::incident);
    }

    @Override
    public long countIncidents(IncidentFilter filter) {
        return reads.count(Search.of(filter, null).on(toRowsOf(filter.instanceId)));
    }

    @Override
    public List<OutboxRow> skimOutbox(String stream, long from, int limit, Skim skim) {
        Search rows = Search.along(Schema.OUTBOX, Reads.BY_ID, Conditions.inStream(stream, from), ID);
        return reads.page(rows.on(connection.layout().toStream(stream)), limit, skim, Codec::outbox);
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
        Search under = Search.along(shelf.tableName(), Reads.BY_ID, range, ID)
                .on(connection.layout().toPrefix(shelf.key(prefix)));
        return reads.page(under, limit, skim, stored -> Codec.document(shelf, stored));
    }

    @Override
    public List<Document> skimExpiredDocuments(Shelf shelf, long now, int limit, Skim skim) {
        Search expired = Search.along(shelf.tableName(), Schema.BY_EXPIRY, Filters.lte("expiresAt", now), "expiresAt");
        return reads.page(expired, limit, skim, stored -> Codec.document(shelf, stored));
    }

    @Override
    public Fence findFence(int stripe) {
        return reads.byIds(Schema.MAILBOX_FENCES, List.of(stripe), Skim.WHOLE, Codec::fence).stream()
                .findFirst()
                .orElse(new Fence(stripe, 0, 0));
    }
}
