package dev.sluice.acceptance.store;

import com.mongodb.client.MongoClient;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.bson.BsonDocument;

/** The transactions that a router has committed, by its own count. */
record Commits(long onOneShard, long onSeveral) {
    static Commits of(MongoClient root) {
        BsonDocument types = root.getDatabase("admin")
                .runCommand(BsonDocument.parse("{serverStatus: 1}"), BsonDocument.class)
                .getDocument("transactions")
                .getDocument("commitTypes");
        ToLongFunction<String> count =
                type -> types.getDocument(type).getNumber("successful").longValue();
        return new Commits(
                count.applyAsLong("singleShard"),
                Stream.of("singleWriteShard", "readOnly", "twoPhaseCommit")
                        .mapToLong(count)
                        .sum());
    }

    Commits since(Commits earlier) {
        return new Commits(onOneShard - earlier.onOneShard, onSeveral - earlier.onSeveral);
    }
}
