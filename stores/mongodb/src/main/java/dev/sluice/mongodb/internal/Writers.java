package dev.sluice.mongodb.internal;

import com.mongodb.MongoCommandException;
import com.mongodb.MongoException;
import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Aggregates;
import com.mongodb.client.model.BulkWriteOptions;
import com.mongodb.client.model.DeleteOneModel;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Projections;
import com.mongodb.client.model.UpdateOptions;
import com.mongodb.client.model.Updates;
import com.mongodb.client.model.WriteModel;
import dev.sluice.internal.store.row.StoreException;
import dev.sluice.internal.store.row.StoreFormat;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonValue;
import org.bson.conversions.Bson;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The sessions in which transactions run, each with a fence: a document that it writes in every transaction.
 *
 * <p>A read locks nothing in MongoDB, so reading a flow's generation guards nothing. Instead, whoever has raised one
 * deletes all fences. That waits for the transactions that have written theirs, and dooms those with an older snapshot
 * that have yet to. A transaction that finds its fence gone puts it back and begins again, and so sees the new
 * generation. Transactions never conflict with each other over a fence.
 */
final class Writers implements AutoCloseable {
    /** A session, its id, which is also its fence's, and the partition of that fence. */
    record Writer(ClientSession session, BsonValue id, int home) {
        Bson fenceIn(Layout layout) {
            return layout.to(home).and(Filters.eq(id));
        }
    }

    private static final Logger LOG = LoggerFactory.getLogger(Writers.class);
    /** Nothing but the network comes between a transaction's commands, so one idle this long has lost its node. */
    private static final Duration ABANDONED_AFTER = Duration.ofSeconds(5);

    /** By default it allows a transaction 60 seconds, and looks every 30. */
    private static final Duration SERVER_ABORTS_WITHIN = Duration.ofSeconds(100);

    private static final Duration PATIENCE = Duration.ofSeconds(1);
    private static final int MOST_PATIENCES = 5;

    private final Connection connection;
    private final MongoCollection<BsonDocument> fences;
    private final Map<Integer, Deque<Writer>> idleByHome = new ConcurrentHashMap<>();
    private final AtomicLong nextSweepNanos = new AtomicLong(System.nanoTime());
    private volatile boolean maySeeAllSessions = true;

    Writers(Connection connection) {
        this.connection = connection;
        this.fences = connection.collection(Schema.WRITER_FENCES);
    }

    Writer borrow(int home) {
        Writer writer = idleAt(home).pollFirst();
        if (writer != null) {
            return writer;
        }
        ClientSession session = connection.cluster().startSession(Connection.TRANSACTIONS);
        return new Writer(session, session.getServerSession().getIdentifier().getBinary("id"), home);
    }

    void giveBack(Writer writer) {
        idleAt(writer.home()).addFirst(writer);
    }

    private Deque<Writer> idleAt(int home) {
        return idleByHome.computeIfAbsent(home, any -> new ConcurrentLinkedDeque<>());
    }

    /** Keeps the driver from lending the session to the application, whose transactions a sweep would take for ours. */
    static void discard(Writer writer) {
        writer.session().getServerSession().markDirty();
        writer.session().close();
    }

    /** The writer is to be discarded if this fails. */
    void createFence(Writer writer) {
        requireWholeStore();
        fences.updateOne(
                Route.to(writer.home()).and(Filters.eq(writer.id())),
                Updates.combine(
                        Updates.currentDate("createdAt"), Updates.set(FormatFence.FORMAT, StoreFormat.NEWEST.number())),
                new UpdateOptions().upsert(true));
        // Sharding deletes the fences once it has stored the layout, and may have been too early for this one.
        requireWholeStore();
    }

    private void requireWholeStore() {
        connection.problemWithLayout().ifPresent(problem -> {
            throw new StoreException(
                    StoreException.Kind.UNAVAILABLE, "Cannot write to the MongoDB store: " + problem, null);
        });
    }

    /** Returns once no transaction that began before this call can still commit. */
    void shutOutEarlierTransactions() {
        // By name, so as not to chase those that are put back meanwhile.
        // And one by one, since a router's deletion of many may pass over a chunk that moves meanwhile.
        List<DeleteOneModel<BsonDocument>> deletions = fences.find()
                .projection(Projections.include(Partitions.FIELD))
                .batchSize(Reads.BATCH)
                .map(shardKey -> new DeleteOneModel<BsonDocument>(shardKey))
                .into(new ArrayList<>());
        if (!deletions.isEmpty()) {
            writeOutsideTransactions(Schema.WRITER_FENCES, deletions);
        }
    }

    /** Such a write waits for the transactions that hold its documents, and is repeated if one has to be aborted. */
    void writeOutsideTransactions(String collection, List<? extends WriteModel<BsonDocument>> operations) {
        // The client's own bulkWrite would ignore the timeout.
        outlastingTransactions(wait -> connection
                .collection(collection)
                .withTimeout(wait.toMillis(), TimeUnit.MILLISECONDS)
                .bulkWrite(operations, new BulkWriteOptions().ordered(false)));
    }

    /** Repeats what an abandoned transaction may hold up, telling it how long to wait each time. */
    private void outlastingTransactions(Consumer<Duration> operation) {
        repeat(operation, Duration.ofSeconds(Connection.TIMEOUT_SECONDS), wait -> {});
    }

    /**
     * The same for what locks a whole collection. New transactions queue behind it, so they get as long between two tries. Even a
     * transaction that has only read is in its way, and a sweep does not know that one once a publish has deleted its fence.
     */
    void outlastingReadersToo(Consumer<Duration> operation) {
        repeat(operation, SERVER_ABORTS_WITHIN, Writers::rest);
    }

    private void repeat(Consumer<Duration> operation, Duration atMost, Consumer<Duration> afterTry) {
        long deadline = System.nanoTime() + atMost.toNanos();
        for (int tries = 1; ; tries++) {
            Duration wait = PATIENCE.multipliedBy(Math.min(tries, MOST_PATIENCES));
            try {
                operation.accept(wait);
                return;
            } catch (MongoException e) {
                if (!MongoErrors.isTimeout(e) || System.nanoTime() - deadline > 0) {
                    throw e;
                }
                sweepIfDue();
                afterTry.accept(wait);
            }
        }
    }

    private static void rest(Duration time) {
        try {
            Thread.sleep(time);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StoreException(
                    StoreException.Kind.UNAVAILABLE, "The thread was interrupted while it waited for a transaction", e);
        }
    }

    /** For what cannot be repeated in short tries, and would wait for a dead node's transaction, as building an index does. */
    void sweepingDuring(Runnable work) {
        CountDownLatch done = new CountDownLatch(1);
        Thread.ofVirtual().name("sluice-sweep").start(() -> {
            try {
                while (!done.await(PATIENCE.toMillis(), TimeUnit.MILLISECONDS)) {
                    sweepIfDue();
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
        try {
            work.run();
        } finally {
            done.countDown();
        }
    }

    /** Aborts the transactions of dead nodes, whose documents the server would keep locked for a minute or more. */
    void sweepIfDue() {
        long due = nextSweepNanos.get();
        long now = System.nanoTime();
        if (now - due < 0 || !nextSweepNanos.compareAndSet(due, now + PATIENCE.toNanos())) {
            return;
        }
        try {
            List<BsonValue> stalled = stalledSessions();
            if (!stalled.isEmpty()) {
                fences.distinct(Fields.ID, Filters.in(Fields.ID, stalled), BsonValue.class)
                        .forEach(this::abortTransactionOf);
            }
        } catch (MongoException e) {
            LOG.debug("Could not look for abandoned transactions; the server ends them in time", e);
        }
    }

    /** Behind mongos, only the right inprog shows the shards' sessions. Any user may ask for its own where it is connected. */
    private List<BsonValue> stalledSessions() {
        try {
            if (maySeeAllSessions) {
                return stalledSessions("{$currentOp: {idleSessions: true, allUsers: true}}");
            }
        } catch (MongoCommandException e) {
            if (e.getErrorCode() != MongoErrors.UNAUTHORIZED) {
                throw e;
            }
            maySeeAllSessions = false;
        }
        return stalledSessions("{$currentOp: {idleSessions: true, localOps: true}}");
    }

    private List<BsonValue> stalledSessions(String source) {
        Bson isStalled = Filters.and(
                Filters.eq("active", false),
                Filters.gt("transaction.timeInactiveMicros", ABANDONED_AFTER.toNanos() / 1_000));
        return connection
                .admin()
                .aggregate(List.of(BsonDocument.parse(source), Aggregates.match(isStalled)), BsonDocument.class)
                .<BsonValue>map(operation -> operation.getDocument("lsid").getBinary("id"))
                .into(new ArrayList<>());
    }

    /** Does nothing to one that has committed. */
    void abortTransactionOf(BsonValue writerId) {
        try {
            connection
                    .admin()
                    .runCommand(
                            new BsonDocument("killSessions", new BsonArray(List.of(new BsonDocument("id", writerId)))));
        } catch (MongoException e) {
            LOG.debug("Could not abort an abandoned transaction; the server ends it in time", e);
        }
    }

    @Override
    public void close() {
        for (Deque<Writer> idle : idleByHome.values()) {
            for (Writer writer = idle.pollFirst(); writer != null; writer = idle.pollFirst()) {
                discard(writer);
            }
        }
    }
}
