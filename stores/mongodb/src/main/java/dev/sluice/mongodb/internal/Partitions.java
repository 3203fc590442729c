package dev.sluice.mongodb.internal;

import dev.sluice.internal.state.Partition;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.task.TaskTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/** The collections that can be sharded, and the {@link Partition} of each of their documents, which its id decides. */
final class Partitions {
    /** With the id, it is the shard key. An unsharded store has it too, so that sharding need not stop the nodes. */
    static final String FIELD = "partition";

    private static final Map<String, ToIntFunction<BsonValue>> BY_COLLECTION = byCollection();

    private Partitions() {}

    /** A writer's fence is the exception: its id is random, and its partition is its writer's home. */
    static List<String> collections() {
        return Stream.concat(BY_COLLECTION.keySet().stream(), Stream.of(Schema.WRITER_FENCES))
                .sorted()
                .toList();
    }

    static boolean followFromIdsIn(String collection) {
        return BY_COLLECTION.containsKey(collection);
    }

    static int of(String collection, BsonValue id) {
        return BY_COLLECTION.getOrDefault(collection, any -> Partition.FIRST).applyAsInt(id);
    }

    /** Gives the document its partition, if its collection has them. */
    static BsonDocument stamp(String collection, BsonDocument document) {
        return followFromIdsIn(collection)
                ? document.append(FIELD, new BsonInt32(of(collection, Objects.requireNonNull(document.get(Fields.ID)))))
                : document;
    }

    /** Whether it is an instance's task or incident that is not with its instance, as those of 0.1.0 are not. */
    static boolean isStray(String id, @Nullable String instanceId) {
        return instanceId != null && Partition.namedBy(id) != Partition.ofInstance(instanceId);
    }

    private static Map<String, ToIntFunction<BsonValue>> byCollection() {
        Map<String, ToIntFunction<BsonValue>> all = new HashMap<>();
        for (InstanceTable table : InstanceTable.values()) {
            all.put(table.tableName(), ofText(Partition::ofInstance));
        }
        for (TaskTable table : TaskTable.values()) {
            all.put(table.tableName(), ofText(Partition::namedBy));
        }
        for (Shelf shelf : Shelf.values()) {
            if (Partition.divides(shelf)) {
                all.put(shelf.tableName(), ofText(id -> Partition.of(shelf.key(id))));
            }
        }
        all.put(Schema.INCIDENTS, ofText(Partition::namedBy));
        all.put(Schema.OUTBOX, id -> Partition.ofStream(new Fields(id.asDocument()).text("stream")));
        all.put(Schema.MAILBOX_FENCES, id -> Partition.ofStripe(id.asNumber().intValue()));
        all.put(Schema.GENERATIONS, ofText(Generations::homeOf));
        return Map.copyOf(all);
    }

    private static ToIntFunction<BsonValue> ofText(ToIntFunction<String> partitionOf) {
        return id -> partitionOf.applyAsInt(id.asString().getValue());
    }
}
