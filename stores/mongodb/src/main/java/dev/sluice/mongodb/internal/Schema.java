package dev.sluice.mongodb.internal;

import static dev.sluice.mongodb.internal.Fields.ID;
import static dev.sluice.mongodb.internal.Fields.ORDER;

import com.mongodb.MongoCommandException;
import com.mongodb.MongoWriteException;
import com.mongodb.ReadConcern;
import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.CreateCollectionOptions;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.IndexModel;
import com.mongodb.client.model.IndexOptions;
import com.mongodb.client.model.Indexes;
import com.mongodb.client.model.UpdateOptions;
import com.mongodb.client.model.Updates;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.row.SchemaVersion;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.row.StoreFormat;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskStatus;
import dev.sluice.internal.store.task.TaskTable;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.bson.conversions.Bson;

/** The collections and their indexes. Nothing here can be locked, so every step is one that may be repeated. */
final class Schema {
    static final String INCIDENTS = "incidents";
    static final String OUTBOX = "outbox_events";
    static final String MAILBOX_FENCES = "mailbox_fences";
    static final String WRITER_FENCES = "writer_fences";
    static final String HINTS = "hints";
    static final String GENERATIONS = "flow_generations";
    static final String VERSION = "schema_version";

    static final String BY_ORDER = "by_order";
    static final String BY_FLOW = "by_flow";
    static final String BY_BUSINESS_KEY = "by_business_key";
    static final String BY_INSTANCE = "by_instance";
    static final String BY_ASSIGNEE = "by_assignee";
    static final String BY_EXPIRY = "by_expiry";
    static final String PENDING = "pending";
    static final String EARLIEST = "earliest";
    static final String LOCKED = "locked";
    static final String WAITING = "waiting";
    static final String OPEN = "open";
    static final String UNLISTED = "unlisted";

    static final String STATUS = "state.status";
    static final String DUE_AT = "state.dueAt";
    static final String QUEUE = "content.queue";

    static final Bson IS_UNLISTED = Filters.gt(QUEUE, TaskRow.LISTED);

    /** A kind of task that a later release has added is left to its nodes. */
    static final Bson IS_KNOWN_KIND = Filters.in(
            "kind", Arrays.stream(TaskKind.values()).map(TaskKind::name).toList());

    private static final int NAMESPACE_EXISTS = 48;

    private Schema() {}

    /** A migration only adds, so that the release before it works on. Once released, it never changes. */
    private static Consumer<MongoDatabase> migrationTo(StoreFormat format) {
        return switch (format) {
            case V0_1 -> Schema::createCollections;
            case V0_2 ->
                database -> {
                    createIndexes(
                            database,
                            TaskTable.EXECUTABLE.tableName(),
                            partial(EARLIEST, is(TaskStatus.PENDING), DUE_AT, STATUS));
                    createIndexes(
                            database,
                            TaskTable.EXTERNAL.tableName(),
                            partial(UNLISTED, Filters.and(Filters.exists(ORDER), IS_UNLISTED), "kind", ORDER));
                };
        };
    }

    /** A new shelf needs no migration, as all have one shape. */
    static void migrate(Connection connection, FormatFence fence) {
        // Building an index on a large collection takes as long as it takes.
        MongoDatabase database = connection.database().withTimeout(1, TimeUnit.DAYS);
        SchemaVersion version = readVersion(connection);
        boolean isNew = version.equals(SchemaVersion.EMPTY);
        if (isNew) {
            createCollection(database, WRITER_FENCES, FormatFence.admittingOnlyThisFormat());
        }
        List<StoreFormat> pending = version.pending();
        pending.forEach(format -> migrationTo(format).accept(database));
        // Recorded in one go, or another node could take a half-made store for an earlier release's.
        if (isNew) {
            raiseFormat(connection, fence);
        } else if (!pending.isEmpty()) {
            connection
                    .collection(VERSION)
                    .updateOne(Filters.eq(VERSION), Updates.max("applied", SchemaVersion.NEWEST.applied()));
        }
        Set<String> existing = connection.database().listCollectionNames().into(new HashSet<>());
        if (!existing.contains(GENERATIONS)) {
            createCollection(database, GENERATIONS, new CreateCollectionOptions());
        }
        for (Shelf shelf : Shelf.values()) {
            if (!existing.contains(shelf.tableName())) {
                createIndexes(
                        database, shelf.tableName(), partial(BY_EXPIRY, Filters.exists("expiresAt"), "expiresAt"));
            }
        }
    }

    static void finishUpgrade(Connection connection, FormatFence fence) {
        if (readVersion(connection).format() != StoreFormat.NEWEST) {
            raiseFormat(connection, fence);
        }
    }

    static void indexWriterFences(MongoDatabase database, String collection) {
        createIndexes(
                database,
                collection,
                new IndexModel(
                        Indexes.ascending("createdAt"),
                        new IndexOptions().name(BY_EXPIRY).expireAfter(1L, TimeUnit.DAYS)));
    }

    private static void createCollections(MongoDatabase database) {
        for (InstanceTable table : InstanceTable.values()) {
            createIndexes(
                    database,
                    table.tableName(),
                    index(BY_ORDER, ORDER),
                    index(BY_FLOW, "flow", ORDER),
                    partial(BY_BUSINESS_KEY, Filters.exists("businessKey"), "businessKey", ORDER));
        }
        for (TaskTable table : TaskTable.values()) {
            createIndexes(
                    database,
                    table.tableName(),
                    index(BY_INSTANCE, "instanceId"),
                    // With the status among its keys, the server can leap from queue to queue without fetching.
                    partial(PENDING, is(TaskStatus.PENDING), STATUS, QUEUE, DUE_AT),
                    partial(LOCKED, is(TaskStatus.LOCKED), DUE_AT));
        }
        createIndexes(
                database,
                TaskTable.EXTERNAL.tableName(),
                partial(WAITING, is(TaskStatus.WAITING), QUEUE, DUE_AT, ID),
                partial(BY_ORDER, Filters.exists(ORDER), ORDER),
                partial(BY_ASSIGNEE, Filters.exists("content.assignee"), "content.assignee", ORDER));
        createIndexes(
                database,
                INCIDENTS,
                index(BY_INSTANCE, "instanceId"),
                index(BY_ORDER, ORDER),
                index(BY_FLOW, "flow", ORDER),
                index(OPEN, "status", ORDER));
        indexWriterFences(database, WRITER_FENCES);
        createCollection(database, OUTBOX, new CreateCollectionOptions());
        createCollection(database, MAILBOX_FENCES, new CreateCollectionOptions());
        createCollection(
                database, HINTS, new CreateCollectionOptions().capped(true).sizeInBytes(1 << 16));
    }

    static Bson is(TaskStatus status) {
        return Filters.eq(STATUS, status.name());
    }

    private static IndexModel index(String name, String... keys) {
        return new IndexModel(Indexes.ascending(keys), new IndexOptions().name(name));
    }

    private static IndexModel partial(String name, Bson rows, String... keys) {
        return new IndexModel(
                Indexes.ascending(keys), new IndexOptions().name(name).partialFilterExpression(rows));
    }

    private static void createIndexes(MongoDatabase database, String collection, IndexModel... indexes) {
        database.getCollection(collection).createIndexes(List.of(indexes));
    }

    private static void createCollection(MongoDatabase database, String name, CreateCollectionOptions options) {
        try {
            database.createCollection(name, options);
        } catch (MongoCommandException e) {
            if (e.getErrorCode() != NAMESPACE_EXISTS) {
                throw e;
            }
        }
    }

    static SchemaVersion readVersion(Connection connection) {
        return Optional.ofNullable(connection
                        .collection(VERSION)
                        .withReadConcern(ReadConcern.MAJORITY)
                        .find(Filters.eq(VERSION))
                        .first())
                .map(Fields::new)
                .map(stored -> new SchemaVersion(
                        stored.integer("applied"), stored.integer("required"), stored.text("oldestRelease")))
                .orElse(SchemaVersion.EMPTY);
    }

    /** The record comes last, as it lets nodes write what those that are shut out would misread. */
    private static void raiseFormat(Connection connection, FormatFence fence) {
        fence.shutOutEarlierReleases();
        SchemaVersion to = SchemaVersion.NEWEST;
        try {
            connection
                    .collection(VERSION)
                    .updateOne(
                            Filters.and(Filters.eq(VERSION), Filters.lt("required", to.required())),
                            Updates.combine(
                                    Updates.max("applied", to.applied()),
                                    Updates.set("required", to.required()),
                                    Updates.set("oldestRelease", to.oldestRelease())),
                            new UpdateOptions().upsert(true));
        } catch (MongoWriteException e) {
            // A duplicate: another node got as far, or further.
            if (e.getCode() != MongoErrors.DUPLICATE_KEY) {
                throw e;
            }
        }
    }
}
