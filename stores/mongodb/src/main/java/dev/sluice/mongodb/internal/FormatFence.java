package dev.sluice.mongodb.internal;

import com.mongodb.MongoNamespace;
import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.CreateCollectionOptions;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.RenameCollectionOptions;
import com.mongodb.client.model.UpdateManyModel;
import com.mongodb.client.model.Updates;
import com.mongodb.client.model.ValidationOptions;
import dev.sluice.internal.store.row.SchemaVersion;
import dev.sluice.internal.store.row.StoreFormat;
import dev.sluice.internal.store.task.TaskStatus;
import dev.sluice.internal.store.task.TaskTable;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.bson.Document;
import org.bson.conversions.Bson;

/**
 * Shuts out running nodes of earlier releases. No transaction begins without its document among the {@link Writers}'
 * fences, which names the newest format that its node knows, and that collection's validator refuses an earlier one.
 */
final class FormatFence {
    /** In a writer's fence, and in the state of a leased task. */
    static final String FORMAT = "format";

    private final MongoDatabase database;
    private final Writers writers;

    FormatFence(Connection connection, Writers writers) {
        this.database = connection.database();
        this.writers = writers;
    }

    static CreateCollectionOptions admittingOnlyThisFormat() {
        // The server quotes the description to the node that it refuses.
        Bson validator = Filters.jsonSchema(new Document("description", SchemaVersion.NEWEST.refusal())
                .append("required", List.of(FORMAT))
                .append("properties", new Document(FORMAT, new Document("minimum", StoreFormat.NEWEST.number()))));
        return new CreateCollectionOptions().validationOptions(new ValidationOptions().validator(validator));
    }

    void shutOutEarlierReleases() {
        if (!isInPlace()) {
            replaceWriterFences();
        }
        // A lease is renewed outside any transaction. Under another token it expires, as a dead node's does.
        writers.writeOutsideTransactions(
                TaskTable.EXECUTABLE.tableName(),
                List.of(new UpdateManyModel<>(
                        Filters.and(
                                Schema.is(TaskStatus.LOCKED),
                                Filters.lte(Schema.DUE_AT, Long.MAX_VALUE),
                                Filters.not(Filters.gte("state." + FORMAT, StoreFormat.NEWEST.number()))),
                        Updates.set("state.token", UUID.randomUUID().toString()))));
    }

    private boolean isInPlace() {
        return database.listCollections()
                        .filter(Filters.and(
                                Filters.eq("name", Schema.WRITER_FENCES),
                                Filters.gte(
                                        "options.validator.$jsonSchema.properties." + FORMAT + ".minimum",
                                        StoreFormat.NEWEST.number())))
                        .first()
                != null;
    }

    /** The role readWrite may not change a validator, but it may rename. That waits for the transactions under way. */
    private void replaceWriterFences() {
        String next = Schema.WRITER_FENCES + "_" + UUID.randomUUID();
        database.createCollection(next, admittingOnlyThisFormat());
        try {
            Schema.indexWriterFences(database, next);
            writers.outlastingReadersToo(wait -> {
                if (!isInPlace()) {
                    database.getCollection(next)
                            .withTimeout(wait.toMillis(), TimeUnit.MILLISECONDS)
                            .renameCollection(
                                    new MongoNamespace(database.getName(), Schema.WRITER_FENCES),
                                    new RenameCollectionOptions().dropTarget(true));
                }
            });
        } finally {
            database.getCollection(next).drop();
        }
    }
}
