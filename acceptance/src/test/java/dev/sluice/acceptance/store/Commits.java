package dev.sluice.acceptance.store;

import com.mongodb.client.MongoClient;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.bson.BsonDocument;

/** The transactions that a router has committed, by its own count. It tells reads from writes only where they cross shards. */
record Commits(long onOneShard, long onSeveral, long readsOfSeveral) {
    static Commits of(MongoClient root) {
        BsonDocument types = root.getDatabase("admin")
                .runCommand(BsonDocument.parse("{serverStatus: 1}"), BsonDocument.class)
                .getDocument("transactions")
                .getDocument("commitTypes");
        ToLongFunction<String> count =
                type -> types.getDocument(type).getNumber("successful").longValue();
        return new Commits(
                count.applyAsLong("singleShard"),
                Stream.of("singleWriteShard", "twoPhaseCommit").mapToLong(count).sum(),
                count.applyAsLong("readOnly"));
    }

    Commits since(Commits earlier) {
        return new Commits(
                onOneShard - earlier.onOneShard,
                onSeveral - earlier.onSeveral,
                readsOfSeveral - earlier.readsOfSeveral);
    }
}
