package dev.sluice.acceptance;

import com.mongodb.MongoCommandException;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Updates;
import java.util.ArrayList;
import java.util.List;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.bson.conversions.Bson;

/** Moves the chunks of one sharded store between the two shards of a test cluster, in the balancer's place. */
public final class Chunks {
    /** What a step and its guards touch. */
    public static final List<String> HOT = List.of(
            "writer_fences",
            "flow_generations",
            "process_instances",
            "executable_tasks",
            "committers",
            "outbox_events",
            "counter_deltas",
            "external_tasks",
            "mailbox_fences",
            "unique_keys");

    private final MongoClient root;
    private final String database;

    public Chunks(MongoClient root, String database) {
        this.root = root;
        this.database = database;
    }

    /** Takes the store's collections from the balancer, and puts every range on the shard of its zone. */
    public void settle() {
        config("collections").updateMany(Filters.regex("_id", "^" + database + "[.]"), Updates.set("noBalance", true));
        for (BsonDocument range : zoneRanges(Filters.regex("ns", "^" + database + "[.]"))) {
            move(range, range.getString("tag").getValue().substring("sluice-".length()));
        }
    }

    /** Moves the first or the second half of a collection to the other shard. Gives false if the cluster would not just then. */
    public boolean tryMove(String collection, int half) {
        BsonDocument range =
                zoneRanges(Filters.eq("ns", database + "." + collection)).get(half);
        String owner = ownerOf(range);
        try {
            move(
                    range,
                    shards().stream()
                            .filter(shard -> !shard.equals(owner))
                            .findAny()
                            .orElseThrow());
            return true;
        } catch (MongoCommandException busy) {
            return false;
        }
    }

    private void move(BsonDocument range, String shard) {
        if (!ownerOf(range).equals(shard)) {
            root.getDatabase("admin")
                    .runCommand(new BsonDocument("moveRange", range.get("ns"))
                            .append("min", range.get("min"))
                            .append("max", range.get("max"))
                            .append("toShard", new BsonString(shard))
                            .append("waitForDelete", BsonBoolean.TRUE));
        }
    }

    private String ownerOf(BsonDocument range) {
        BsonValue collection =
                config("collections").find(Filters.eq(range.get("ns"))).first().get("uuid");
        return config("chunks")
                .find(Filters.and(Filters.eq("uuid", collection), Filters.lte("min", range.get("min"))))
                .sort(new BsonDocument("min", new BsonInt32(-1)))
                .first()
                .getString("shard")
                .getValue();
    }

    private List<BsonDocument> zoneRanges(Bson filter) {
        return config("tags")
                .find(filter)
                .sort(new BsonDocument("min", new BsonInt32(1)))
                .into(new ArrayList<>());
    }

    private List<String> shards() {
        return config("shards")
                .find()
                .map(shard -> shard.getString("_id").getValue())
                .into(new ArrayList<>());
    }

    private MongoCollection<BsonDocument> config(String collection) {
        return root.getDatabase("config").getCollection(collection, BsonDocument.class);
    }
}
