package dev.sluice.mongodb.internal;

import com.mongodb.client.model.Filters;
import dev.sluice.internal.state.Partition;
import dev.sluice.internal.store.row.DocumentKey;
import java.util.Collection;
import java.util.Collections;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.bson.conversions.Bson;
import org.jspecify.annotations.Nullable;

/**
 * How the partitions are meant to lie on the shards. Each shard has one run of them, and the first of a run is its <i>home</i>,
 * where the marks, fences and counts of its transactions are. Nothing is wrong if a chunk is elsewhere, or if this is out of date:
 * transactions then only touch more shards.
 *
 * @param homes ascending; empty if the store is not sharded, when documents may lack their partition
 * @param hasStrays whether there may be {@link Partitions#isStray strays}, which are in the first partition
 */
record Layout(List<Integer> homes, boolean hasStrays) {
    static final Layout UNSHARDED = new Layout(List.of(), true);

    /** Of its document, which is beside the schema's version. */
    static final String ID = "layout";

    static Layout even(int shards, boolean hasStrays) {
        return new Layout(
                IntStream.range(0, shards)
                        .mapToObj(shard -> shard * Partition.COUNT / shards)
                        .toList(),
                hasStrays);
    }

    static Layout of(BsonDocument stored) {
        return new Layout(
                stored.getArray("homes").stream()
                        .map(home -> home.asNumber().intValue())
                        .toList(),
                stored.getBoolean("hasStrays").getValue());
    }

    BsonDocument encode() {
        return new Fields()
                .put(Fields.ID, ID)
                .put("homes", Fields.numbers(homes))
                .put("hasStrays", BsonBoolean.valueOf(hasStrays))
                .bson();
    }

    boolean isSharded() {
        return !homes.isEmpty();
    }

    int homeOf(int partition) {
        int found = Collections.binarySearch(homes, partition);
        return found >= 0 ? partition : found == -1 ? Partition.FIRST : homes.get(-found - 2);
    }

    Route toShardOf(int home) {
        int next = homes.stream().filter(other -> other > home).findFirst().orElse(Partition.COUNT);
        return isSharded() ? Route.between(home, next - 1) : Route.EVERYWHERE;
    }

    Route to(int partition) {
        return isSharded() ? Route.to(partition) : Route.EVERYWHERE;
    }

    /** The ids are texts, numbers or documents. */
    Route toIds(String collection, Collection<?> ids) {
        if (!isSharded() || !Partitions.followFromIdsIn(collection)) {
            return Route.EVERYWHERE;
        }
        IntStream partitions = ids.stream().mapToInt(id -> Partitions.of(collection, bsonOf(id)));
        return ids.size() == 1 ? Route.toDocumentIn(partitions.findAny().orElseThrow()) : toPartitions(partitions);
    }

    Bson byId(String collection, Object id) {
        return toIds(collection, List.of(id)).and(Filters.eq(id));
    }

    Bson byIds(String collection, Collection<?> ids) {
        return toIds(collection, ids).and(Filters.in(Fields.ID, ids));
    }

    Route toPrefix(DocumentKey prefix) {
        return Partition.ofAllUnder(prefix).stream()
                .mapToObj(this::to)
                .findAny()
                .orElse(Route.EVERYWHERE);
    }

    Route toStream(String stream) {
        return isSharded() ? Route.to(Partition.ofStream(stream)) : Route.EVERYWHERE;
    }

    /** To the tasks and incidents of these instances. */
    Route toRowsOf(Collection<String> instanceIds) {
        IntStream ofStrays = hasStrays ? IntStream.of(Partition.FIRST) : IntStream.empty();
        return isSharded()
                ? toPartitions(IntStream.concat(ofStrays, instanceIds.stream().mapToInt(Partition::ofInstance)))
                : Route.EVERYWHERE;
    }

    /** A stray that is not expected would be stored and never found. */
    void requireFindable(String id, @Nullable String instanceId) {
        if (isSharded()
                && Partitions.isStray(id, instanceId)
                && !(hasStrays && Partition.namedBy(id) == Partition.FIRST)) {
            throw new IllegalArgumentException(
                    "The id " + id + " does not name the partition of its instance " + instanceId);
        }
    }

    /** One range for each shard. With a list of partitions, a router would pair each of them with each id. */
    private Route toPartitions(IntStream partitions) {
        Map<Integer, IntSummaryStatistics> byHome = partitions
                .boxed()
                .collect(Collectors.groupingBy(
                        this::homeOf, TreeMap::new, Collectors.summarizingInt(partition -> partition)));
        return byHome.isEmpty()
                ? Route.EVERYWHERE
                : Route.toAll(byHome.values().stream()
                        .map(range -> Route.between(range.getMin(), range.getMax()))
                        .toList());
    }

    private static BsonValue bsonOf(Object id) {
        return switch (id) {
            case String text -> new BsonString(text);
            case Integer number -> new BsonInt32(number);
            default -> (BsonValue) id;
        };
    }
}
