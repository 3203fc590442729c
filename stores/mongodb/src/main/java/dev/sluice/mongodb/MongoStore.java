package dev.sluice.mongodb;

import com.mongodb.client.MongoClient;
import dev.sluice.Store;
import dev.sluice.mongodb.internal.MongoStoreProvider;
import java.util.List;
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

    /**
     * Spreads the store, new or in use, over the named shards of a cluster, or over all if none is named. Nodes may work meanwhile.
     * The client is that of a {@code mongos}, and its user needs {@code clusterManager} besides {@code readWrite}. It is safe to
     * repeat, and is to be repeated when the shards change.
     */
    public static ShardingState shard(MongoClient client, String database, String... shards) {
        return MongoStoreProvider.shard(
                MongoStoreProvider.borrowing(Objects.requireNonNull(client, "client"), database), List.of(shards));
    }

    /** Says how far {@link #shard} has come, and changes nothing. It needs the same client and rights. */
    public static ShardingState shardingState(MongoClient client, String database) {
        return MongoStoreProvider.shardingState(
                MongoStoreProvider.borrowing(Objects.requireNonNull(client, "client"), database));
    }
}
