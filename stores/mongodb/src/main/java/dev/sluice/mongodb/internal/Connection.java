package dev.sluice.mongodb.internal;

import com.mongodb.ClientSessionOptions;
import com.mongodb.MongoClientSettings;
import com.mongodb.MongoException;
import com.mongodb.MongoNamespace;
import com.mongodb.MongoTimeoutException;
import com.mongodb.ReadConcern;
import com.mongodb.ReadPreference;
import com.mongodb.TransactionOptions;
import com.mongodb.WriteConcern;
import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoCluster;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoDatabase;
import com.mongodb.connection.ClusterDescription;
import dev.sluice.SluiceException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonString;
import org.jspecify.annotations.Nullable;

/** One database, with the settings that the promises rest on. */
final class Connection implements AutoCloseable {
    /** Of any one operation, so that a cut connection never hangs. */
    static final int TIMEOUT_SECONDS = 30;

    static final ClientSessionOptions TRANSACTIONS = ClientSessionOptions.builder()
            .causallyConsistent(false)
            .defaultTimeout(TIMEOUT_SECONDS, TimeUnit.SECONDS)
            .defaultTransactionOptions(TransactionOptions.builder()
                    .readPreference(ReadPreference.primary())
                    .readConcern(ReadConcern.SNAPSHOT)
                    .writeConcern(WriteConcern.MAJORITY)
                    .build())
            .build();

    /** MongoDB 8.0, the first that can write to several collections in one command. */
    private static final int OLDEST_WIRE_VERSION = 25;

    private static final int NAMESPACE_NOT_FOUND = 26;

    private static final String BECOME_A_REPLICA_SET =
            "restart it as `mongod --replSet rs0` (or set replication.replSetName in mongod.conf), "
                    + "then run `mongosh --eval 'rs.initiate()'` once";

    private final MongoCluster untimed;
    private final MongoCluster cluster;
    private final MongoDatabase database;
    private final Runnable closeClient;

    /** Null unless the servers are routers. */
    private final @Nullable LayoutWatch layout;

    private Connection(
            MongoCluster untimed,
            MongoCluster cluster,
            String database,
            Runnable closeClient,
            @Nullable LayoutWatch layout) {
        this.layout = layout;
        this.untimed = untimed;
        this.cluster = cluster;
        this.database = cluster.getDatabase(database);
        this.closeClient = closeClient;
    }

    static Connection open(MongoClient client, String database, Runnable closeClient) {
        MongoCluster untimed = client.withCodecRegistry(MongoClientSettings.getDefaultCodecRegistry())
                .withReadPreference(ReadPreference.primary())
                .withReadConcern(ReadConcern.DEFAULT)
                .withWriteConcern(WriteConcern.MAJORITY);
        Connection connection = new Connection(
                untimed, untimed.withTimeout(TIMEOUT_SECONDS, TimeUnit.SECONDS), database, closeClient, null);
        Optional<String> problem;
        MongoException cause = null;
        try {
            BsonDocument hello = connection.hello();
            problem = problemWith(hello);
            if (problem.isEmpty() && isRouter(hello)) {
                return new Connection(
                        untimed,
                        connection.cluster,
                        database,
                        closeClient,
                        new LayoutWatch(connection.collection(Schema.VERSION)));
            }
            problem = problem.or(connection::problemWithLayout);
        } catch (MongoException e) {
            cause = e;
            problem = Optional.of(whyUnreachable(client, e));
        }
        if (problem.isPresent()) {
            String hosts = client.getClusterDescription().getClusterSettings().getHosts().stream()
                    .map(Object::toString)
                    .collect(Collectors.joining(","));
            connection.close();
            throw new SluiceException(
                    SluiceException.Code.UNAVAILABLE,
                    "Cannot open the MongoDB store " + hosts + "/" + database + ": " + problem.get(),
                    cause);
        }
        return connection;
    }

    /** Judges a server by its answer to {@code hello}. */
    static Optional<String> problemWith(BsonDocument hello) {
        if (hello.getNumber("maxWireVersion").intValue() < OLDEST_WIRE_VERSION) {
            return Optional.of("Sluice needs MongoDB 8.0 or later, and this server is older");
        }
        if (hello.containsKey("setName") || isRouter(hello)) {
            return Optional.empty();
        }
        return Optional.of(
                hello.containsKey("isreplicaset")
                        ? "its replica set has not been started; run `mongosh --eval 'rs.initiate()'` once"
                        : "it is a standalone server, which has no transactions; " + BECOME_A_REPLICA_SET);
    }

    private static boolean isRouter(BsonDocument hello) {
        return new BsonString("isdbgrid").equals(hello.get("msg"));
    }

    private static String whyUnreachable(MongoClient client, MongoException failure) {
        // Told to expect a replica set, the driver drops any other server without recording an answer or an error.
        ClusterDescription seen = client.getClusterDescription();
        String replicaSet = seen.getClusterSettings().getRequiredReplicaSetName();
        boolean allDropped = seen.getServerDescriptions().stream()
                .noneMatch(server -> server.isOk() || server.getException() != null);
        return failure instanceof MongoTimeoutException && replicaSet != null && allDropped
                ? "no host answered as a member of the replica set " + replicaSet + "; if it is a standalone server, "
                        + BECOME_A_REPLICA_SET
                : MongoErrors.reason(failure);
    }

    BsonDocument hello() {
        return admin().runCommand(new BsonDocument("hello", new BsonInt32(1)), BsonDocument.class);
    }

    /** Without a router, a node would take one shard's part of the store for all of it. */
    Optional<String> problemWithLayout() {
        return isThroughRouter()
                        || LayoutWatch.read(collection(Schema.VERSION)).homes().size() <= 1
                ? Optional.empty()
                : Optional.of(
                        "it is sharded, so the URL must name its cluster's mongos. If all of it has been restored to"
                                + " this replica set, run db.schema_version.deleteOne({_id: 'layout'})");
    }

    /** Routers each have a clock of their own, so behind one it is that of the database's primary shard. */
    long timeMillis() {
        return (isThroughRouter() ? statusFromPrimaryShard() : Optional.<BsonDocument>empty())
                .orElseGet(this::hello)
                .getDateTime("localTime")
                .getValue();
    }

    /** Empty until the store has been created. */
    private Optional<BsonDocument> statusFromPrimaryShard() {
        try {
            return Optional.ofNullable(collection(Schema.VERSION)
                    .aggregate(List.of(BsonDocument.parse("{$collStats: {}}")))
                    .first());
        } catch (MongoException e) {
            if (e.getCode() != NAMESPACE_NOT_FOUND) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /** For a caller's transaction, in which the driver allows no other timeout than the caller's. */
    Connection withCallersTimeout() {
        return new Connection(untimed, untimed, database.getName(), () -> {}, layout);
    }

    /** Whether the session is of this client. Only the driver knows what a session names as its origin. */
    boolean hasBegun(ClientSession session) {
        try (ClientSession own = cluster.startSession()) {
            return own.getOriginator().equals(session.getOriginator());
        }
    }

    boolean isThroughRouter() {
        return layout != null;
    }

    Layout layout() {
        return layout == null ? Layout.UNSHARDED : layout.get();
    }

    MongoCluster cluster() {
        return cluster;
    }

    MongoDatabase admin() {
        return cluster.getDatabase("admin");
    }

    MongoDatabase database() {
        return database;
    }

    MongoCollection<BsonDocument> collection(String name) {
        return database.getCollection(name, BsonDocument.class);
    }

    /** For a read outside a transaction, which could otherwise see part of a commit, or one that is later lost. */
    MongoCollection<BsonDocument> snapshotOf(String name) {
        return collection(name).withReadConcern(ReadConcern.SNAPSHOT);
    }

    /** For reads alone. They run again if a chunk moves meanwhile. */
    <T> T inTransaction(Function<ClientSession, T> reads) {
        try (ClientSession session = cluster.startSession(TRANSACTIONS)) {
            return session.withTransaction(() -> reads.apply(session));
        }
    }

    MongoNamespace namespace(String collection) {
        return new MongoNamespace(database.getName(), collection);
    }

    @Override
    public void close() {
        closeClient.run();
    }
}
