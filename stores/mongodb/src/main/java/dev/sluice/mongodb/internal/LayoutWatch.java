package dev.sluice.mongodb.internal;

import com.mongodb.MongoException;
import com.mongodb.ReadConcern;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Filters;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.bson.BsonDocument;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a node behind a router knows of the {@link Layout}, which may change while it runs. */
final class LayoutWatch implements Supplier<Layout> {
    private static final Logger LOG = LoggerFactory.getLogger(LayoutWatch.class);
    private static final Duration FRESH_FOR = Duration.ofSeconds(5);

    private final MongoCollection<BsonDocument> collection;
    private final AtomicBoolean isReading = new AtomicBoolean();
    private volatile Layout layout;
    private volatile long readAtNanos = System.nanoTime();

    LayoutWatch(MongoCollection<BsonDocument> collection) {
        this.collection = collection;
        this.layout = read(this.collection);
    }

    /** Never waits, so a shard that is away holds up no work on the others. */
    @Override
    public Layout get() {
        if (System.nanoTime() - readAtNanos > FRESH_FOR.toNanos() && isReading.compareAndSet(false, true)) {
            Thread.ofVirtual().name("sluice-layout").start(this::refresh);
        }
        return layout;
    }

    private void refresh() {
        try {
            layout = read(collection);
        } catch (MongoException | IllegalStateException e) {
            LOG.debug("Could not read how the store is sharded; what was last read still serves", e);
        } finally {
            readAtNanos = System.nanoTime();
            isReading.set(false);
        }
    }

    static Layout read(MongoCollection<BsonDocument> collection) {
        BsonDocument stored = collection
                .withReadConcern(ReadConcern.MAJORITY)
                .find(Filters.eq(Layout.ID))
                .first();
        return stored == null ? Layout.UNSHARDED : Layout.of(stored);
    }
}
