package dev.sluice.mongodb.internal;

import com.mongodb.CursorType;
import com.mongodb.WriteConcern;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoCursor;
import dev.sluice.internal.store.commit.Hints;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.bson.BsonDocument;
import org.bson.BsonObjectId;

/** Hints through a small capped collection. A change stream would have the server sift every write for each node. */
final class MongoHints implements Hints.Channel {
    private final MongoCollection<BsonDocument> collection;
    private final String sender = UUID.randomUUID().toString();
    private volatile boolean exists;

    MongoHints(Connection connection) {
        collection = connection.collection(Schema.HINTS).withWriteConcern(WriteConcern.W1);
    }

    /** Until then nothing is written, which would create the collection without its cap. */
    void collectionExists() {
        exists = true;
    }

    @Override
    public void send() {
        if (exists) {
            collection.insertOne(new Fields().put("sender", sender).bson());
        }
    }

    @Override
    public void listen(Runnable onHint, BooleanSupplier isOpen) {
        if (!exists) {
            return;
        }
        // Marks where the news begins, and keeps the cursor alive: on an empty collection it would end at once.
        BsonDocument start = new BsonDocument(Fields.ID, new BsonObjectId());
        collection.insertOne(start);
        try (MongoCursor<BsonDocument> cursor = collection
                .find()
                .cursorType(CursorType.TailableAwait)
                .batchSize(Reads.BATCH)
                .maxAwaitTime(1, TimeUnit.SECONDS)
                .cursor()) {
            boolean isNews = false;
            while (isOpen.getAsBoolean() && (cursor.available() > 0 || cursor.getServerCursor() != null)) {
                BsonDocument hint = cursor.tryNext();
                String from = hint == null ? null : new Fields(hint).textOrNull("sender");
                if (isNews && from != null && !from.equals(sender)) {
                    onHint.run();
                }
                isNews |= hint == null || hint.equals(start);
            }
        }
    }
}
