package dev.sluice.bench.floor;

import com.mongodb.ConnectionString;
import com.mongodb.TransactionOptions;
import com.mongodb.WriteConcern;
import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.BulkWriteOptions;
import com.mongodb.client.model.DeleteOneModel;
import com.mongodb.client.model.Indexes;
import com.mongodb.client.model.InsertOneModel;
import com.mongodb.client.model.UpdateOneModel;
import com.mongodb.client.model.Updates;
import com.mongodb.client.model.WriteModel;
import dev.sluice.bench.harness.Trial;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.bson.Document;

/** One bulk write for each collection, in a transaction that a majority has journalled. */
final class MongoFloor implements Floor {
    private static final BulkWriteOptions UNORDERED = new BulkWriteOptions().ordered(false);
    private static final TransactionOptions DURABLE = TransactionOptions.builder()
            .writeConcern(WriteConcern.MAJORITY.withJournal(true))
            .build();

    private final MongoClient client;
    private final MongoDatabase database;
    private final MongoCollection<Document> tasks;
    private final MongoCollection<Document> instances;
    private final MongoCollection<Document> history;

    MongoFloor(String url) {
        client = MongoClients.create(url);
        database = client.getDatabase(Objects.requireNonNull(new ConnectionString(url).getDatabase()));
        tasks = database.getCollection("task");
        instances = database.getCollection("instance");
        history = database.getCollection("history");
    }

    @Override
    public void reset(List<Step> first) {
        database.drop();
        database.createCollection("history");
        tasks.createIndex(Indexes.ascending("due"));
        tasks.insertMany(first.stream().map(step -> task(step, 0)).toList());
        instances.insertMany(first.stream()
                .map(step -> withId(step.instance()).append("version", 0L).append("updated", 0L))
                .toList());
    }

    @Override
    public void commit(List<Step> steps) {
        long now = System.currentTimeMillis();
        List<WriteModel<Document>> taskWrites = new ArrayList<>();
        List<WriteModel<Document>> instanceWrites = new ArrayList<>();
        List<WriteModel<Document>> historyWrites = new ArrayList<>();
        for (Step step : steps) {
            taskWrites.add(new DeleteOneModel<>(withId(step.task()).append("token", step.token())));
            taskWrites.add(new InsertOneModel<>(task(step.next(), now)));
            instanceWrites.add(new UpdateOneModel<>(
                    withId(step.instance()), Updates.combine(Updates.inc("version", 1L), Updates.set("updated", now))));
            historyWrites.add(new InsertOneModel<>(withId(step.instance() << 32 | step.number())
                    .append("at", now)
                    .append("body", HISTORY)));
        }
        try (ClientSession session = client.startSession()) {
            session.withTransaction(
                    () -> {
                        Trial.expect(
                                "deleted tasks",
                                steps.size(),
                                tasks.bulkWrite(session, taskWrites, UNORDERED).getDeletedCount());
                        Trial.expect(
                                "updated instances",
                                steps.size(),
                                instances
                                        .bulkWrite(session, instanceWrites, UNORDERED)
                                        .getModifiedCount());
                        return history.bulkWrite(session, historyWrites, UNORDERED);
                    },
                    DURABLE);
        }
    }

    @Override
    public long countHistory() {
        return history.countDocuments();
    }

    private static Document task(Step step, long due) {
        return withId(step.task())
                .append("instance", step.instance())
                .append("token", step.token())
                .append("due", due);
    }

    private static Document withId(long id) {
        return new Document("_id", id);
    }
}
