package dev.sluice.mongodb.internal;

import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoIterable;
import com.mongodb.client.model.Aggregates;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Sorts;
import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.row.Skim;
import dev.sluice.internal.store.row.StoredRow;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.internal.store.task.TaskTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.bson.conversions.Bson;
import org.jspecify.annotations.Nullable;

/** The shapes of query that the repository uses. Each sees one snapshot. */
final class Reads {
    /** Large enough that a result comes in one answer. */
    static final int BATCH = 10_000;

    static final String BY_ID = "_id_";

    private final Connection connection;

    /** A caller's, in whose transaction it reads. */
    private final @Nullable ClientSession session;

    Reads(Connection connection, @Nullable ClientSession session) {
        this.session = session;
        this.connection = connection;
    }

    <T> List<T> byIds(String collection, Collection<?> ids, Skim skim, Function<Fields, T> decoder) {
        return ids.isEmpty()
                ? List.of()
                : aggregate(
                        collection,
                        BY_ID,
                        Skims.after(List.of(Aggregates.match(Filters.in(Fields.ID, ids))), skim),
                        decoder);
    }

    /** The first matches along an index, in the order of {@code keys}. */
    <T> List<T> first(
            String collection,
            String index,
            Bson filter,
            List<String> keys,
            int limit,
            Skim skim,
            Function<Fields, T> decoder) {
        return page(
                new Search(
                        collection, index, List.of(Aggregates.match(filter), Aggregates.sort(Sorts.ascending(keys)))),
                limit,
                skim,
                decoder);
    }

    <T> List<T> aggregate(String collection, String index, List<Bson> pipeline, Function<Fields, T> decoder) {
        return all(
                () -> (session == null
                                ? connection.snapshotOf(collection).aggregate(pipeline)
                                : connection.collection(collection).aggregate(session, pipeline))
                        .hintString(index),
                decoder);
    }

    List<TaskRow> tasksOfBothTables(String index, Bson filter, Skim skim) {
        Bson match = Aggregates.match(filter);
        if (session != null) {
            // A transaction allows no union, and needs none to see one snapshot.
            return Stream.of(TaskTable.values())
                    .flatMap(table ->
                            aggregate(table.tableName(), index, Skims.after(List.of(match), skim), Codec::task)
                                    .stream())
                    .toList();
        }
        return aggregate(
                TaskTable.EXECUTABLE.tableName(),
                index,
                Skims.after(List.of(match, Aggregates.unionWith(TaskTable.EXTERNAL.tableName(), List.of(match))), skim),
                Codec::task);
    }

    List<StoredRow> instancesAndTasks(Collection<String> ids, Skim skim) {
        List<Bson> instances = List.of(Aggregates.match(Filters.in(Fields.ID, ids)));
        List<Bson> tasks = List.of(Aggregates.match(Conditions.visitsOf(ids)));
        return aggregate(
                InstanceTable.LIVE.tableName(),
                BY_ID,
                Skims.after(
                        List.of(
                                instances.getFirst(),
                                Aggregates.unionWith(InstanceTable.FINISHED.tableName(), instances),
                                Aggregates.unionWith(TaskTable.EXECUTABLE.tableName(), tasks),
                                Aggregates.unionWith(TaskTable.EXTERNAL.tableName(), tasks)),
                        skim),
                stored -> stored.bson().containsKey("head") ? Codec.instance(stored) : Codec.task(stored));
    }

    <T> List<T> page(Search search, int limit, Skim skim, Function<Fields, T> decoder) {
        return limit == 0
                ? List.of()
                : aggregate(
                        search.collection(),
                        search.index(),
                        Skims.after(search.endingWith(Aggregates.limit(limit)), skim),
                        decoder);
    }

    long count(Search search) {
        return aggregate(
                        search.collection(),
                        search.index(),
                        search.endingWith(Aggregates.count()),
                        result -> result.number("count"))
                .stream()
                .findFirst()
                .orElse(0L);
    }

    private static <T> List<T> all(Supplier<MongoIterable<BsonDocument>> query, Function<Fields, T> decoder) {
        return MongoErrors.translating(() -> query.get()
                .batchSize(BATCH)
                .map(stored -> decoder.apply(new Fields(stored)))
                .into(new ArrayList<>()));
    }
}
