package dev.sluice.mongodb.internal;

import com.mongodb.ConnectionString;
import com.mongodb.MongoClientSettings;
import com.mongodb.MongoException;
import com.mongodb.MongoNamespace;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import dev.sluice.SluiceException;
import dev.sluice.internal.store.StoreProvider;
import dev.sluice.internal.store.StoreSource;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Knows {@code mongodb://} and {@code mongodb+srv://}. */
public final class MongoStoreProvider implements StoreProvider {
    private static final String DEFAULT_DATABASE = "sluice";
    private static final int CONNECT_SECONDS = 5;

    public static StoreSource borrowing(MongoClient client, String database) {
        try {
            MongoNamespace.checkDatabaseNameValidity(database);
        } catch (IllegalArgumentException e) {
            throw new SluiceException(
                    SluiceException.Code.BAD_REQUEST, "MongoDB allows no database named '" + database + "'", e);
        }
        return () -> new MongoRepository(Connection.open(client, database, () -> {}));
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
                    MongoClient client = MongoClients.create(settings);
                    return new MongoRepository(Connection.open(client, database, client::close));
                }));
    }

    private static ConnectionString parse(String url) {
        try {
            return new ConnectionString(url.strip());
        } catch (IllegalArgumentException mayQuoteThePassword) {
            throw new SluiceException(
                    SluiceException.Code.BAD_REQUEST,
                    "The store's URL cannot be read: a MongoDB URL has the form mongodb://user:password@host:27017/database?replicaSet=name, "
                            + "with any of % : / ? @ in the password percent-encoded");
        } catch (MongoException e) {
            throw new SluiceException(
                    SluiceException.Code.UNAVAILABLE, "Cannot open the MongoDB store: " + e.getMessage(), e);
        }
    }
}
