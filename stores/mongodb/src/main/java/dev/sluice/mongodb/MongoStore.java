package dev.sluice.mongodb;

import com.mongodb.client.MongoClient;
import dev.sluice.Store;
import dev.sluice.mongodb.internal.MongoStoreProvider;
import java.util.Objects;

/**
 * MongoDB 8.0 or later, as a replica set, through a client that the application owns and closes. Sluice uses its own
 * codecs, timeouts, read preference and concerns, whatever the client's are.
 */
public final class MongoStore {
    private MongoStore() {}

    /** Keeps its collections in {@code database}, which should hold nothing else. */
    public static Store of(MongoClient client, String database) {
        return MongoStoreProvider.borrowing(Objects.requireNonNull(client, "client"), database);
    }
}
