package dev.sluice.acceptance;

import com.mongodb.ConnectionString;
import com.mongodb.MongoNamespace;
import com.mongodb.WriteConcern;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.Aggregates;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.bulk.ClientNamespacedWriteModel;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.bson.BsonArray;
import org.bson.BsonDocument;

/** A database for each test on the MongoDB server. */
public final class MongoDatabases extends ServerDatabases {
    static final MongoDatabases SHARED = new MongoDatabases();

    private static final Set<String> KEPT = Set.of("schema_version", "hints");

    private MongoClient client;

    private MongoDatabases() {
        super(TestStore.MONGODB);
    }

    /** The test's database, for a look behind the store. */
    public static MongoDatabase databaseOf(TestDatabase database) {
        return SHARED.client().getDatabase(new ConnectionString(database.url()).getDatabase());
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
        if (!deletions.isEmpty()) {
            client().withWriteConcern(WriteConcern.MAJORITY).bulkWrite(deletions);
        }
    }

    @Override
    void drop(String name) {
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
