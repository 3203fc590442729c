package dev.sluice.mongodb.internal;

import com.mongodb.ConnectionString;
import com.mongodb.MongoClientSettings;
import com.mongodb.MongoException;
import com.mongodb.MongoNamespace;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import dev.sluice.SluiceException;
import dev.sluice.internal.store.EngineRepository;
import dev.sluice.internal.store.StoreProvider;
import dev.sluice.internal.store.StoreSource;
import dev.sluice.mongodb.ShardingState;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Knows {@code mongodb://} and {@code mongodb+srv://}. */
public final class MongoStoreProvider implements StoreProvider {
    private static final String DEFAULT_DATABASE = "sluice";
    private static final int CONNECT_SECONDS = 5;
    private static final Map<String, String> NATIVE_COMPRESSORS =
            Map.of("zstd", "com.github.luben.zstd.Zstd", "snappy", "org.xerial.snappy.Snappy");

    public static StoreSource borrowing(MongoClient client, String database) {
        try {
            MongoNamespace.checkDatabaseNameValidity(database);
        } catch (IllegalArgumentException e) {
            throw new SluiceException(
                    SluiceException.Code.BAD_REQUEST, "MongoDB allows no database named '" + database + "'", e);
        }
        return () -> new MongoRepository(Connection.open(client, database, () -> {}), true);
    }

    /** Spreads the store over these shards or, if none is named, over all. */
    public static ShardingState shard(StoreSource source, List<String> shards) {
        try (EngineRepository store = source.open()) {
            return ((MongoRepository) store).shard(shards);
        }
    }

    public static ShardingState shardingState(StoreSource source) {
        try (EngineRepository store = source.open()) {
            return ((MongoRepository) store).shardingState();
        }
    }

    @Override
    public Optional<StoreSource> sourceFor(String url) {
        if (!url.startsWith("mongodb:") && !url.startsWith("mongodb+srv:")) {
            return Optional.empty();
        }
        ConnectionString parsed = parse(url);
        MongoClientSettings settings = MongoClientSettings.builder()
                .applicationName("sluice")
                .applyToClusterSettings(cluster -> cluster.serverSelectionTimeout(CONNECT_SECONDS, TimeUnit.SECONDS))
                .applyToSocketSettings(socket -> socket.connectTimeout(CONNECT_SECONDS, TimeUnit.SECONDS))
                .applyConnectionString(parsed)
                .build();
        String database = Objects.requireNonNullElse(parsed.getDatabase(), DEFAULT_DATABASE);
        return Optional.of(StoreSource.named(
                "the MongoDB store " + String.join(",", parsed.getHosts()) + "/" + database, () -> {
                    parsed.getCompressorList().forEach(compressor -> loadLibraryOf(compressor.getName()));
                    MongoClient client = MongoClients.create(settings);
                    return new MongoRepository(Connection.open(client, database, client::close), false);
                }));
    }

    /** The driver would fail with an Error, in whichever command it first compressed. */
    private static void loadLibraryOf(String compressor) {
        try {
            if (NATIVE_COMPRESSORS.containsKey(compressor)) {
                Class.forName(NATIVE_COMPRESSORS.get(compressor));
            }
        } catch (ClassNotFoundException | Error e) {
            throw new SluiceException(
                    SluiceException.Code.UNAVAILABLE,
                    "Cannot open the MongoDB store: the library for " + compressor
                            + " is missing, or could not be unpacked into " + System.getProperty("java.io.tmpdir")
                            + " and run from there. compressors=zlib needs none",
                    e);
        }
    }

    private static ConnectionString parse(String url) {
        try {
            return new ConnectionString(url.strip());
        } catch (IllegalArgumentException mayQuoteThePassword) {
            throw new SluiceException(
                    SluiceException.Code.BAD_REQUEST,
                    "The store's URL cannot be read: a MongoDB URL has the form"
                            + " mongodb://user:password@host:27017/database?replicaSet=name, with any of % : / ? @ in the"
                            + " password percent-encoded");
        } catch (MongoException e) {
            throw new SluiceException(
                    SluiceException.Code.UNAVAILABLE, "Cannot open the MongoDB store: " + e.getMessage(), e);
        }
    }
}
