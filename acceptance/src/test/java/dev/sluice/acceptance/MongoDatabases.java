package dev.sluice.acceptance;

import com.mongodb.ConnectionString;
import com.mongodb.MongoNamespace;
import com.mongodb.WriteConcern;
import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.Aggregates;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Updates;
import com.mongodb.client.model.bulk.ClientNamespacedWriteModel;
import dev.sluice.mongodb.MongoStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.bson.BsonArray;
import org.bson.BsonDocument;

/** A database for each test on the MongoDB server. Behind mongos it is sharded, and with {@code -Dchunks=moving} never at rest. */
public final class MongoDatabases extends ServerDatabases {
    static final MongoDatabases SHARED = new MongoDatabases();

    private static final Set<String> KEPT = Set.of("schema_version", "hints");

    private final Map<String, ChunkMover> movers = new ConcurrentHashMap<>();
    private MongoClient client;

    private MongoDatabases() {
        super(TestStore.MONGODB);
    }

    /** The test's database, for a look behind the store. */
    public static MongoDatabase databaseOf(TestDatabase database) {
        return SHARED.client().getDatabase(new ConnectionString(database.url()).getDatabase());
    }

    public static boolean areSharded() {
        return "isdbgrid"
                .equals(SHARED.client()
                        .getDatabase("admin")
                        .runCommand(BsonDocument.parse("{hello: 1}"))
                        .get("msg"));
    }

    /** Shards a database that was made by {@link TestStore#createUnused}, if its server is a cluster. */
    public static void shardIfPossible(TestDatabase database) {
        if (database.url().startsWith("mongodb")) {
            SHARED.prepare(databaseOf(database).getName());
        }
    }

    /** For tests that make up the ids of tasks. A sharded store then looks for them where it has those of 0.1.0. */
    public static void expectAnyIds(TestDatabase database) {
        if (database.url().startsWith("mongodb")) {
            expectStrays(databaseOf(database), true);
        }
    }

    private static void expectStrays(MongoDatabase database, boolean hasStrays) {
        database.getCollection("schema_version").updateOne(Filters.eq("layout"), Updates.set("hasStrays", hasStrays));
    }

    @Override
    void prepare(String name) {
        if (areSharded()) {
            Chunks chunks = new Chunks(client(), name);
            MongoStore.shard(client(), name);
            chunks.settle();
            if ("moving".equals(System.getProperty("chunks"))) {
                movers.put(name, new ChunkMover(chunks, Chunks.HOT));
            }
        }
    }

    @Override
    String urlOf(String name) {
        String server = TestStore.MONGODB.serverUrl();
        // The server lists an open transaction with its client's name, but not with its database.
        String url = server.replaceFirst("(://[^/?]+)[^?]*", "$1/" + name) + (server.contains("?") ? "&" : "?")
                + "appName=" + name;
        ConnectionString parsed = new ConnectionString(server);
        // The user stays where the server's URL said it was.
        return parsed.getCredential() == null || url.contains("authSource=")
                ? url
                : url + "&authSource=" + parsed.getCredential().getSource();
    }

    @Override
    void empty(String name) {
        abortOpenTransactions(name);
        List<ClientNamespacedWriteModel> deletions =
                client().getDatabase(name).listCollectionNames().into(new ArrayList<>()).stream()
                        .filter(collection -> !KEPT.contains(collection))
                        .<ClientNamespacedWriteModel>map(collection -> ClientNamespacedWriteModel.deleteMany(
                                new MongoNamespace(name, collection), Filters.empty()))
                        .toList();
        if (movers.containsKey(name)) {
            // Outside a transaction, it could pass over a chunk that moves.
            try (ClientSession session = client().startSession()) {
                session.withTransaction(() -> client().bulkWrite(session, deletions));
            }
        } else if (!deletions.isEmpty()) {
            client().withWriteConcern(WriteConcern.MAJORITY).bulkWrite(deletions);
        }
        expectStrays(client().getDatabase(name), false);
    }

    @Override
    void drop(String name) {
        ChunkMover mover = movers.remove(name);
        if (mover != null) {
            mover.close();
            System.out.println(mover.moves() + " chunks of " + name + " were moved");
        }
        abortOpenTransactions(name);
        client().getDatabase(name).drop();
    }

    /** A node that was killed or cut off may have left one, which would keep its locks for a minute. */
    public static void abortOpenTransactions(String name) {
        MongoDatabase admin = SHARED.client().getDatabase("admin");
        List<BsonDocument> sessions = admin.aggregate(
                        List.of(
                                BsonDocument.parse("{$currentOp: {idleSessions: true}}"),
                                Aggregates.match(
                                        Filters.and(Filters.eq("appName", name), Filters.exists("transaction")))),
                        BsonDocument.class)
                .map(operation -> operation.getDocument("lsid"))
                .into(new ArrayList<>());
        // An empty list would mean all sessions.
        if (!sessions.isEmpty()) {
            admin.runCommand(new BsonDocument("killSessions", new BsonArray(sessions)));
        }
    }

    private synchronized MongoClient client() {
        if (client == null) {
            client = MongoClients.create(TestStore.MONGODB.serverUrl());
        }
        return client;
    }
}
