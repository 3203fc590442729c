package dev.sluice.acceptance.store;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.model.Filters;
import dev.sluice.acceptance.PrivateServer;
import dev.sluice.internal.state.Partition;
import java.time.Duration;
import java.util.stream.IntStream;
import org.bson.BsonDocument;

/** One shard of a test's own cluster, reached without the router. */
final class Shard implements AutoCloseable {
    private final MongoClient direct;

    private Shard(MongoClient direct) {
        this.direct = direct;
    }

    static Shard named(String name, MongoClient root, String routerUrl) {
        String host = root.getDatabase("config")
                .getCollection("shards")
                .find(Filters.eq(name))
                .first()
                .getString("host")
                .split("/", 2)[1];
        return new Shard(MongoClients.create(PrivateServer.asRoot(routerUrl.replaceFirst("@[^/]+", "@" + host))));
    }

    /** An id for an instance, which begins with the stem. */
    static String onSecondShard(String stem) {
        return IntStream.iterate(0, n -> n + 1)
                .mapToObj(n -> stem + n)
                .filter(id -> Partition.ofInstance(id) >= Partition.COUNT / 2)
                .findFirst()
                .orElseThrow();
    }

    BsonDocument status() {
        return run("{serverStatus: 1}");
    }

    /** Until this is closed, the other shards commit their part of a transaction so much earlier. */
    void delayCommits(Duration delay) {
        run("""
                {configureFailPoint: 'failCommand', mode: 'alwaysOn', data: {failCommands: ['commitTransaction'],
                  failInternalCommands: true, failLocalClients: true, blockConnection: true, blockTimeMS: %d}}
                """.formatted(delay.toMillis()));
    }

    private BsonDocument run(String command) {
        return direct.getDatabase("admin").runCommand(BsonDocument.parse(command), BsonDocument.class);
    }

    @Override
    public void close() {
        try (direct) {
            run("{configureFailPoint: 'failCommand', mode: 'off'}");
        }
    }
}
