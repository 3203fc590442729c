package dev.sluice.mongodb.internal;

import static dev.sluice.mongodb.internal.Fields.ID;

import com.mongodb.MongoNamespace;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.bulk.ClientDeleteManyOptions;
import com.mongodb.client.model.bulk.ClientNamespacedWriteModel;
import com.mongodb.client.model.bulk.ClientReplaceOneOptions;
import com.mongodb.client.model.bulk.ClientUpdateManyOptions;
import dev.sluice.internal.store.commit.Changes;
import dev.sluice.internal.store.commit.Changes.InstanceWrite;
import dev.sluice.internal.store.commit.JoinPulls;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.IncidentRow;
import dev.sluice.internal.store.task.TaskState;
import dev.sluice.internal.store.task.TaskStatus;
import dev.sluice.internal.store.task.TaskTable;
import dev.sluice.internal.store.task.TaskUpdate;
import dev.sluice.internal.store.unit.RowWrites;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.bson.conversions.Bson;

/** One transaction's changes, as the operations of one ordered command. */
final class BulkWrite {
    private static final ClientReplaceOneOptions UPSERT =
            ClientReplaceOneOptions.clientReplaceOneOptions().upsert(true);

    /** The shard key's index would serve too, and is far slower for a range of partitions. */
    private static final ClientUpdateManyOptions UPDATE_BY_ID =
            ClientUpdateManyOptions.clientUpdateManyOptions().hintString(Reads.BY_ID);

    private static final ClientDeleteManyOptions DELETE_BY_ID =
            ClientDeleteManyOptions.clientDeleteManyOptions().hintString(Reads.BY_ID);
    private static final String LIVE = InstanceTable.LIVE.tableName();

    private final Connection connection;
    private final Layout layout;
    private final Map<String, MongoNamespace> namespaces = new HashMap<>();
    private final List<ClientNamespacedWriteModel> operations = new ArrayList<>();

    BulkWrite(Connection connection) {
        this.connection = connection;
        this.layout = connection.layout();
    }

    List<ClientNamespacedWriteModel> operations() {
        return operations;
    }

    BulkWrite add(Changes changes) {
        addInstances(changes);
        addTasks(changes.rows());
        for (IncidentRow row : changes.rows().incidents()) {
            layout.requireFindable(row.id(), row.instanceId());
            put(Schema.INCIDENTS, Codec.encode(row));
        }
        changes.rows().outbox().forEach(row -> insert(Schema.OUTBOX, Codec.encode(row)));
        addDocuments(changes);
        changes.fences().forEach(fence -> put(Schema.MAILBOX_FENCES, Codec.encode(fence)));
        return this;
    }

    BulkWrite updateAll(String collection, List<String> ids, Bson update) {
        operations.add(ClientNamespacedWriteModel.updateMany(
                namespace(collection), layout.byIds(collection, ids), update, UPDATE_BY_ID));
        return this;
    }

    BulkWrite update(String collection, Bson filter, Bson update) {
        operations.add(ClientNamespacedWriteModel.updateOne(namespace(collection), filter, update));
        return this;
    }

    private void addInstances(Changes changes) {
        deleteByIds(LIVE, changes.deletedInstances());
        erase(changes.erasedInstances());
        changes.createdInstances()
                .forEach(row -> insert(row.head().status().table().tableName(), Codec.encode(row)));
        // Instances that move in step get the same update, and one operation costs the server far less than many.
        Map<BsonDocument, List<String>> idsByUpdate = changes.updatedInstances().stream()
                .collect(Collectors.groupingBy(
                        BulkWrite::updateOf,
                        LinkedHashMap::new,
                        Collectors.mapping(InstanceWrite::id, Collectors.toList())));
        idsByUpdate.forEach((update, ids) -> updateAll(LIVE, ids, update));
    }

    private void erase(List<String> ids) {
        if (ids.isEmpty()) {
            return;
        }
        deleteByIds(InstanceTable.FINISHED.tableName(), ids);
        deleteAll(Schema.INCIDENTS, layout.toRowsOf(ids).and(Filters.in("instanceId", ids)));
        ids.forEach(id ->
                deleteAlongIds(Schema.OUTBOX, layout.toStream(id).and(Conditions.inStream(id, Long.MIN_VALUE))));
    }

    private static BsonDocument updateOf(InstanceWrite write) {
        Fields set = new Fields().put("head", Codec.encode(write.head()));
        Fields unset = new Fields();
        write.variables().set().forEach((name, json) -> set.put(Conditions.pathOf(name), json));
        write.variables().unset().forEach(name -> unset.put(Conditions.pathOf(name), ""));
        return new Fields()
                .put("$set", set.bson())
                .put("$unset", unset.bson().isEmpty() ? null : unset.bson())
                .bson();
    }

    private void addTasks(RowWrites writes) {
        writes.deletedTasks().stream()
                .collect(Collectors.groupingBy(TaskTable::of))
                .forEach((table, ids) -> deleteByIds(table.tableName(), ids));
        writes.createdTasks().forEach(row -> layout.requireFindable(row.id(), row.instanceId()));
        writes.createdTasks().stream()
                .sorted(Comparator.comparing(row -> TaskTable.of(row.id())))
                .forEach(row -> insert(TaskTable.of(row.id()).tableName(), Codec.encode(row)));
        for (TaskUpdate change : writes.updatedTasks()) {
            TaskState state = change.state();
            Fields set = new Fields()
                    .put("content", Codec.encode(change.content()))
                    .put("state", state == null ? null : Codec.encode(state));
            String collection = TaskTable.of(change.id()).tableName();
            update(collection, layout.byId(collection, change.id()), new BsonDocument("$set", set.bson()));
        }
        JoinPulls.of(writes.pulls()).forEach(this::pull);
    }

    private void pull(JoinPulls pulls) {
        BsonString pending = new BsonString("$branches.pending");
        BsonDocument left = call(
                "$filter",
                new Fields()
                        .put("input", pending)
                        .put(
                                "cond",
                                call("$not", call("$in", new BsonString("$$this"), Fields.numbers(pulls.branches()))))
                        .bson());
        BsonDocument arrived =
                call("$ne", call("$setIntersection", pending, Fields.numbers(pulls.arrived())), new BsonArray());
        BsonDocument opens = call(
                "$and",
                call("$eq", pending, new BsonArray()),
                call("$eq", new BsonString("$" + Schema.STATUS), new BsonString(TaskStatus.AWAITING_BRANCHES.name())));
        BsonDocument due = Codec.encode(TaskState.of(TaskStatus.PENDING, pulls.time()));
        operations.add(ClientNamespacedWriteModel.updateOne(
                namespace(TaskTable.EXECUTABLE.tableName()),
                Filters.and(
                        layout.byId(TaskTable.EXECUTABLE.tableName(), pulls.joinId()),
                        Filters.in("branches.pending", pulls.branches())),
                List.of(
                        call(
                                "$set",
                                new BsonDocument("branches.pending", left)
                                        .append(
                                                "branches.anyArrived",
                                                call("$or", new BsonString("$branches.anyArrived"), arrived))),
                        call("$set", new BsonDocument("state", call("$cond", opens, due, new BsonString("$state")))))));
    }

    private static BsonDocument call(String operator, BsonValue... arguments) {
        return new BsonDocument(operator, arguments.length == 1 ? arguments[0] : new BsonArray(List.of(arguments)));
    }

    private void addDocuments(Changes changes) {
        RowWrites writes = changes.rows();
        writes.deletedPrefixes()
                .forEach(prefix -> deleteAlongIds(
                        prefix.shelf().tableName(), layout.toPrefix(prefix).and(Conditions.idBeginsWith(prefix.id()))));
        writes.deletedDocuments().stream()
                .collect(Collectors.groupingBy(
                        DocumentKey::shelf, Collectors.mapping(DocumentKey::id, Collectors.toList())))
                .forEach((shelf, ids) -> deleteByIds(shelf.tableName(), ids));
        changes.newDocuments().stream()
                .sorted(Comparator.comparing(document -> document.key().shelf()))
                .forEach(document -> insert(document.key().shelf().tableName(), Codec.encode(document)));
        writes.putDocuments().forEach(document -> put(document.key().shelf().tableName(), Codec.encode(document)));
    }

    private void insert(String collection, BsonDocument document) {
        operations.add(
                ClientNamespacedWriteModel.insertOne(namespace(collection), Partitions.stamp(collection, document)));
    }

    void put(String collection, BsonDocument document) {
        operations.add(ClientNamespacedWriteModel.replaceOne(
                namespace(collection),
                layout.byId(collection, Objects.requireNonNull(document.get(ID))),
                Partitions.stamp(collection, document),
                UPSERT));
    }

    private void deleteByIds(String collection, List<String> ids) {
        if (!ids.isEmpty()) {
            deleteAlongIds(collection, layout.byIds(collection, ids));
        }
    }

    private void deleteAlongIds(String collection, Bson filter) {
        operations.add(ClientNamespacedWriteModel.deleteMany(namespace(collection), filter, DELETE_BY_ID));
    }

    void deleteAll(String collection, Bson filter) {
        operations.add(ClientNamespacedWriteModel.deleteMany(namespace(collection), filter));
    }

    private MongoNamespace namespace(String collection) {
        return namespaces.computeIfAbsent(collection, connection::namespace);
    }
}
