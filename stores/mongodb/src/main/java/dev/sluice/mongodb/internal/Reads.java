package dev.sluice.mongodb.internal;

import com.mongodb.ReadConcern;
import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoIterable;
import com.mongodb.client.model.Aggregates;
import com.mongodb.client.model.Filters;
import dev.sluice.internal.store.row.Skim;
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

/** The shapes of query that the repository uses. Each sees one snapshot, except a poll and, behind a router, a join. */
final class Reads {
    /** Large enough that a result comes in one answer. */
    static final int BATCH = 10_000;

    static final String BY_ID = "_id_";

    private static final List<Bson> FINDING_NOTHING = List.of(Aggregates.match(Filters.eq(Fields.ID, false)));

    private final Connection connection;

    /** A caller's, in whose transaction it reads. */
    private final @Nullable ClientSession session;

    Reads(Connection connection, @Nullable ClientSession session) {
        this.session = session;
        this.connection = connection;
    }

    <T> List<T> byIds(String collection, Collection<?> ids, Skim skim, Function<Fields, T> decoder) {
        return ids.isEmpty() ? List.of() : all(withIds(collection, ids), skim, decoder);
    }

    Search withIds(String collection, Collection<?> ids) {
        return new Search(
                collection,
                BY_ID,
                List.of(Aggregates.match(Filters.in(Fields.ID, ids))),
                connection.layout().toIds(collection, ids));
    }

    /** One search for each table. */
    List<Search> tasksOf(Collection<String> instanceIds, Bson filter) {
        Route route = connection.layout().toRowsOf(instanceIds);
        return Stream.of(TaskTable.values())
                .map(table ->
                        new Search(table.tableName(), Schema.BY_INSTANCE, List.of(Aggregates.match(filter)), route))
                .toList();
    }

    <T> List<T> page(Search search, int limit, Skim skim, Function<Fields, T> decoder) {
        return limit == 0 ? List.of() : all(search.then(Aggregates.limit(limit)), skim, decoder);
    }

    long count(Search search) {
        return all(search.then(Aggregates.count()), Skim.WHOLE, result -> result.number("count")).stream()
                .findFirst()
                .orElse(0L);
    }

    <T> List<T> all(Search search, Skim skim, Function<Fields, T> decoder) {
        return union(List.of(search), skim, decoder);
    }

    /**
     * For a poll, whose next round finds what changed while it looked. Through a router it takes no snapshot, for which every shard
     * would have to write and replicate a mark of the time. A row that is just being changed may then come although it no longer matches.
     */
    <T> List<T> poll(Search search, Skim skim, Function<Fields, T> decoder) {
        return session != null || !connection.isThroughRouter()
                ? all(search, skim, decoder)
                : decode(
                        () -> connection
                                .collection(search.collection())
                                .withReadConcern(ReadConcern.MAJORITY)
                                .aggregate(Skims.after(search.route().before(search.stages()), skim))
                                .hintString(search.index()),
                        decoder);
    }

    <T> List<T> poll(Search search, int limit, Skim skim, Function<Fields, T> decoder) {
        return limit == 0 ? List.of() : poll(search.then(Aggregates.limit(limit)), skim, decoder);
    }

    <T> List<T> union(List<Search> searches, Skim skim, Function<Fields, T> decoder) {
        if (session != null) {
            // A transaction allows no union, and needs none to see one snapshot.
            return MongoErrors.translating(() -> oneByOne(session, searches, skim, decoder));
        }
        if (connection.isThroughRouter()) {
            catchUp(searches);
            if (needsTransaction(searches)) {
                return MongoErrors.translating(
                        () -> connection.inTransaction(own -> oneByOne(own, searches, skim, decoder)));
            }
        }
        Search first = searches.getFirst();
        return decode(
                () -> connection
                        .snapshotOf(first.collection())
                        .aggregate(Skims.after(pipelineOf(searches, Search::stages), skim))
                        .hintString(first.index()),
                decoder);
    }

    /**
     * Outside a transaction, a read of several shards does not wait for one that has yet to apply its part of a commit, and so sees
     * half of it. A join must do without, since in a transaction it can crash mongos 8.3.
     */
    private static boolean needsTransaction(List<Search> searches) {
        Search first = searches.getFirst();
        return searches.size() > 1 || !(first.isOnOneShard() || first.joins());
    }

    /** Throws the driver's own errors, by which it knows when to try a transaction again. */
    private <T> List<T> oneByOne(ClientSession within, List<Search> searches, Skim skim, Function<Fields, T> decoder) {
        List<T> found = new ArrayList<>();
        for (Search search : searches) {
            connection
                    .collection(search.collection())
                    .aggregate(within, Skims.after(pipelineOf(List.of(search), Search::stages), skim))
                    .hintString(search.index())
                    .batchSize(BATCH)
                    .forEach(stored -> found.add(decoder.apply(new Fields(stored))));
        }
        return found;
    }

    /**
     * A router takes its snapshots at the last time that it has heard of, which may be before a commit that went through another.
     * Any answer from a shard tells it that shard's time.
     */
    private void catchUp(List<Search> searches) {
        MongoErrors.run(() -> connection
                .collection(searches.getFirst().collection())
                .aggregate(pipelineOf(searches, any -> FINDING_NOTHING))
                .hintString(BY_ID)
                .first());
    }

    private static List<Bson> pipelineOf(List<Search> searches, Function<Search, List<Bson>> stagesOf) {
        List<Bson> pipeline = new ArrayList<>();
        for (Search search : searches) {
            List<Bson> stages = search.route().before(stagesOf.apply(search));
            pipeline.addAll(pipeline.isEmpty() ? stages : List.of(Aggregates.unionWith(search.collection(), stages)));
        }
        return pipeline;
    }

    private static <T> List<T> decode(Supplier<MongoIterable<BsonDocument>> query, Function<Fields, T> decoder) {
        return MongoErrors.translating(() -> query.get()
                .batchSize(BATCH)
                .map(stored -> decoder.apply(new Fields(stored)))
                .into(new ArrayList<>()));
    }
}
