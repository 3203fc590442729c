package dev.sluice.mongodb.internal;

import com.mongodb.MongoException;
import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoCursor;
import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Projections;
import com.mongodb.client.model.ReplaceOptions;
import com.mongodb.client.model.Sorts;
import com.mongodb.client.model.UpdateOneModel;
import com.mongodb.client.model.Updates;
import dev.sluice.SluiceException;
import dev.sluice.internal.state.Partition;
import dev.sluice.internal.store.task.TaskTable;
import dev.sluice.mongodb.ShardingState;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonMaxKey;
import org.bson.BsonMinKey;
import org.bson.BsonNull;
import org.bson.BsonValue;

/** Spreads a store over shards while its nodes work. Every step may be repeated, and leaves a store that is right. */
final class Sharding {
    private static final String ZONE_PREFIX = "sluice-";
    private static final BsonDocument KEY =
            new BsonDocument(Partitions.FIELD, new BsonInt32(1)).append(Fields.ID, new BsonInt32(1));
    private static final int STAMPED_AT_ONCE = 500;

    private final Connection connection;
    private final Writers writers;
    private final MongoDatabase database;
    private final MongoDatabase admin;
    private final MongoDatabase config;

    Sharding(Connection connection, Writers writers) {
        if (!connection.isThroughRouter()) {
            throw refusal(
                    "its servers are a replica set. Add that to a cluster as a shard, and give the URL of a mongos");
        }
        this.connection = connection;
        this.writers = writers;
        // On a large store, these take as long as they take.
        this.database = connection.database().withTimeout(7, TimeUnit.DAYS);
        this.admin = connection.admin().withTimeout(1, TimeUnit.DAYS);
        this.config = connection.cluster().getDatabase("config");
    }

    /** Over these shards or, if none is named, over all. */
    ShardingState spreadOver(List<String> named) {
        return withRights(() -> {
            List<String> shards = choose(named);
            List<String> collections = Partitions.collections();
            List<String> unsharded = collections.stream()
                    .filter(collection -> !isSharded(collection))
                    .toList();
            unsharded.forEach(this::prepare);
            // Nodes then name partitions in what they ask, so every document must have one by now.
            Layout layout = Layout.even(shards.size(), hasStrays());
            database.getCollection(Schema.VERSION, BsonDocument.class)
                    .replaceOne(Filters.eq(Layout.ID), layout.encode(), new ReplaceOptions().upsert(true));
            // A node that is not behind a router finds out as it puts its fence back, before anything has moved.
            writers.shutOutEarlierTransactions();
            shards.forEach(shard -> run(command("addShardToZone", shard).put("zone", zoneOf(shard))));
            for (String collection : collections) {
                pin(collection, layout, shards);
                if (unsharded.contains(collection)) {
                    run(command("shardCollection", namespace(collection)).put("key", KEY));
                }
            }
            return state();
        });
    }

    ShardingState state() {
        return withRights(() -> {
            // The fences are the last to be given their zones.
            List<String> shards = inConfig("tags")
                    .find(Filters.eq("ns", namespace(Schema.WRITER_FENCES)))
                    .sort(Sorts.ascending("min"))
                    .map(range -> new Fields(range).text("tag").replaceFirst("^" + ZONE_PREFIX, ""))
                    .into(new ArrayList<>());
            return new ShardingState(
                    shards,
                    shards.isEmpty()
                            ? List.of()
                            : Partitions.collections().stream()
                                    .filter(this::isMoving)
                                    .toList());
        });
    }

    private static ShardingState withRights(Supplier<ShardingState> work) {
        try {
            return work.get();
        } catch (MongoException e) {
            if (e.getCode() == MongoErrors.UNAUTHORIZED) {
                throw refusal("the user needs the role clusterManager, besides readWrite on the database");
            }
            throw MongoErrors.translate(e);
        }
    }

    /** The database's primary shard comes first, since the first home is to be with the collections that are not sharded. */
    private List<String> choose(List<String> named) {
        List<String> all = run(new Fields().put("listShards", 1)).getArray("shards").stream()
                .map(BsonValue::asDocument)
                .filter(shard ->
                        !shard.getBoolean("draining", BsonBoolean.FALSE).getValue())
                .map(shard -> new Fields(shard).text(Fields.ID))
                .toList();
        String primary = new Fields(Objects.requireNonNull(inConfig("databases")
                        .find(Filters.eq(database.getName()))
                        .first()))
                .text("primary");
        if (!all.containsAll(named)) {
            throw refusal("it was to be on " + String.join(", ", named) + ", but the cluster's shards are "
                    + String.join(", ", all));
        }
        List<String> chosen = named.isEmpty() ? all : named;
        if (!chosen.contains(primary)) {
            throw refusal("the database's primary shard, " + primary + ", must be among its shards");
        }
        return Stream.concat(Stream.of(primary), chosen.stream().sorted())
                .distinct()
                .toList();
    }

    private boolean isSharded(String collection) {
        return inConfig("collections")
                        .find(Filters.and(Filters.eq(namespace(collection)), Filters.eq("key", KEY)))
                        .first()
                != null;
    }

    /** Gives a partition to each document that 0.1.0 wrote, and builds the shard key's index. */
    private void prepare(String collection) {
        MongoCollection<BsonDocument> documents = database.getCollection(collection, BsonDocument.class);
        List<UpdateOneModel<BsonDocument>> stamps = new ArrayList<>();
        try (MongoCursor<BsonDocument> lacking = documents
                .find(Filters.exists(Partitions.FIELD, false))
                .projection(Projections.include(Fields.ID))
                .batchSize(Reads.BATCH)
                .cursor()) {
            while (lacking.hasNext()) {
                BsonValue id = Objects.requireNonNull(lacking.next().get(Fields.ID));
                stamps.add(new UpdateOneModel<>(
                        Filters.eq(id), Updates.set(Partitions.FIELD, Partitions.of(collection, id))));
                if (stamps.size() == STAMPED_AT_ONCE || !lacking.hasNext()) {
                    writers.writeOutsideTransactions(collection, stamps);
                    stamps.clear();
                }
            }
        }
        documents.createIndex(KEY);
    }

    /** Only a stray leads to another, so once one snapshot has none there will be none. */
    private boolean hasStrays() {
        return connection.inTransaction(session -> Stream.concat(
                        Stream.of(TaskTable.values()).map(TaskTable::tableName), Stream.of(Schema.INCIDENTS))
                .anyMatch(collection -> hasStrays(collection, session)));
    }

    private boolean hasStrays(String collection, ClientSession session) {
        try (MongoCursor<Fields> rows = connection
                .collection(collection)
                .find(session, Route.to(Partition.FIRST).and(Filters.exists("instanceId")))
                .projection(Projections.include("instanceId"))
                .map(Fields::new)
                .cursor()) {
            while (rows.hasNext()) {
                Fields row = rows.next();
                if (Partitions.isStray(row.text(Fields.ID), row.text("instanceId"))) {
                    return true;
                }
            }
            return false;
        }
    }

    /** The balancer takes each collection by itself. Only zones make it keep a partition of all of them on one shard. */
    private void pin(String collection, Layout layout, List<String> shards) {
        Set<BsonDocument> wanted = new LinkedHashSet<>();
        for (int place = 0; place < shards.size(); place++) {
            wanted.add(new Fields()
                    .put("min", boundBefore(place, layout))
                    .put("max", boundBefore(place + 1, layout))
                    .put("tag", zoneOf(shards.get(place)))
                    .bson());
        }
        List<BsonDocument> found = inConfig("tags")
                .find(Filters.eq("ns", namespace(collection)))
                .projection(Projections.fields(Projections.include("min", "max", "tag"), Projections.excludeId()))
                .into(new ArrayList<>());
        found.stream()
                .filter(range -> !wanted.contains(range))
                .forEach(range -> assign(collection, range, BsonNull.VALUE));
        wanted.stream()
                .filter(range -> !found.contains(range))
                .forEach(range -> assign(collection, range, range.getString("tag")));
    }

    private static BsonDocument boundBefore(int place, Layout layout) {
        if (place == layout.homes().size()) {
            return new BsonDocument(Partitions.FIELD, new BsonMaxKey()).append(Fields.ID, new BsonMaxKey());
        }
        BsonValue partition =
                place == 0 ? new BsonMinKey() : new BsonInt32(layout.homes().get(place));
        return new BsonDocument(Partitions.FIELD, partition).append(Fields.ID, new BsonMinKey());
    }

    private void assign(String collection, BsonDocument range, BsonValue zone) {
        run(command("updateZoneKeyRange", namespace(collection))
                .put("min", range.get("min"))
                .put("max", range.get("max"))
                .put("zone", zone));
    }

    private boolean isMoving(String collection) {
        return !run(command("balancerCollectionStatus", namespace(collection)))
                .getBoolean("balancerCompliant")
                .getValue();
    }

    private static String zoneOf(String shard) {
        return ZONE_PREFIX + shard;
    }

    private String namespace(String collection) {
        return database.getName() + "." + collection;
    }

    private MongoCollection<BsonDocument> inConfig(String collection) {
        return config.getCollection(collection, BsonDocument.class);
    }

    private static Fields command(String name, String argument) {
        return new Fields().put(name, argument);
    }

    private BsonDocument run(Fields command) {
        return admin.runCommand(command.bson(), BsonDocument.class);
    }

    private static SluiceException refusal(String reason) {
        return new SluiceException(SluiceException.Code.BAD_REQUEST, "The store cannot be sharded: " + reason);
    }
}
