package dev.sluice.mongodb.internal;

import com.mongodb.MongoException;
import com.mongodb.client.ClientSession;
import com.mongodb.client.model.Aggregates;
import com.mongodb.client.model.Sorts;
import com.mongodb.client.model.Updates;
import dev.sluice.internal.state.Partition;
import dev.sluice.internal.store.commit.Changes;
import dev.sluice.internal.store.commit.GuardKeys;
import dev.sluice.internal.store.commit.GuardedRows;
import dev.sluice.internal.store.commit.StoreTransaction;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.row.Skim;
import dev.sluice.internal.store.row.StoreException;
import dev.sluice.internal.store.task.Claim;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.mongodb.internal.Writers.Writer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.bson.conversions.Bson;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Read, write, commit: on a replica set, three round trips. It locks nothing as it reads, but a write to a document that has changed since
 * its snapshot aborts it. {@link Writers} tells how flows, which it does not write, are guarded.
 */
final class MongoTransaction implements StoreTransaction {
    private static final Logger LOG = LoggerFactory.getLogger(MongoTransaction.class);
    private static final int FENCE_ATTEMPTS = 5;

    private final Connection connection;
    private final Writers writers;
    private final Writer writer;
    private final Runnable afterRaisingGeneration;
    private final Set<String> flowsWithoutCopy = new HashSet<>();
    private boolean raisesGeneration;
    private volatile boolean isSound = true;
    private boolean closed;

    MongoTransaction(Connection connection, Writers writers, int home, Runnable afterRaisingGeneration) {
        this.connection = connection;
        this.writers = writers;
        this.afterRaisingGeneration = afterRaisingGeneration;
        this.writer = MongoErrors.translating(() -> writers.borrow(home));
    }

    @Override
    public GuardedRows lock(GuardKeys keys) {
        GuardedRows rows = read(keys, writer.home());
        if (writer.home() == Partition.FIRST) {
            return rows;
        }
        keys.sharedFlows().stream()
                .filter(flow -> !rows.documents().containsKey(Shelf.FLOW_STATES.key(flow)))
                .forEach(flowsWithoutCopy::add);
        if (!flowsWithoutCopy.isEmpty()) {
            rows.documents()
                    .putAll(read(guarding(flowsWithoutCopy), Partition.FIRST).documents());
        }
        return rows;
    }

    private static GuardKeys guarding(Set<String> flows) {
        return new GuardKeys(flows, Set.of(), Set.of(), Set.of(), Set.of());
    }

    private static long generationIn(GuardedRows rows, String flow) {
        return rows.documents().getOrDefault(Shelf.FLOW_STATES.key(flow), Document.ABSENT);
    }

    /** Only the first read can find the fence gone, since a later one has the same snapshot. */
    private GuardedRows read(GuardKeys keys, int homeOfGenerations) {
        GuardRead read = new GuardRead(connection, writer, homeOfGenerations, keys);
        return watching(() -> {
            for (int attempt = 0; attempt < FENCE_ATTEMPTS; attempt++) {
                if (!writer.session().hasActiveTransaction()) {
                    writer.session().startTransaction();
                }
                Optional<GuardedRows> found = read.run();
                if (found.isPresent()) {
                    return found.get();
                }
                writer.session().abortTransaction();
                writers.createFence(writer);
            }
            throw new StoreException(StoreException.Kind.CONTENTION, "Flows keep changing", null);
        });
    }

    /** Leases the claim's tasks on this transaction's shard. It is still to be committed. */
    List<TaskRow> claim(Claim claim, Route shard) {
        if (generationIn(lock(guarding(Set.of(claim.flow()))), claim.flow()) != claim.generation()) {
            return List.of();
        }
        String collection = claim.table().tableName();
        List<Bson> due = List.of(
                Aggregates.match(shard.and(Conditions.claimable(claim.queue(), claim.now()))),
                Aggregates.sort(Sorts.ascending(Schema.DUE_AT)),
                Aggregates.limit(claim.limit()));
        List<TaskRow> claimed = watching(() -> connection
                .collection(collection)
                .aggregate(writer.session(), Skims.after(due, Skim.of(claim.limit())))
                .hintString(Schema.PENDING)
                .batchSize(Reads.BATCH)
                .map(stored -> Codec.task(new Fields(stored)).with(claim.lock()))
                .into(new ArrayList<>()));
        if (!claimed.isEmpty()) {
            send(new BulkWrite(connection)
                    .updateAll(
                            collection,
                            claimed.stream().map(TaskRow::id).toList(),
                            Updates.set("state", Codec.encode(claim.lock()))));
        }
        return claimed;
    }

    @Override
    public void write(Changes changes) {
        List<String> changedFlows = Stream.concat(
                        Stream.concat(changes.newDocuments().stream(), changes.rows().putDocuments().stream())
                                .map(Document::key),
                        changes.rows().deletedDocuments().stream())
                .filter(key -> key.shelf() == Shelf.FLOW_STATES)
                .map(DocumentKey::id)
                .toList();
        raisesGeneration = !changedFlows.isEmpty();
        BulkWrite writes = new BulkWrite(connection).add(changes);
        changedFlows.forEach(flow -> Generations.dropCopies(writes, flow));
        send(writes);
    }

    /** The fence goes last, so that a stop finds it free most of the time. */
    private void send(BulkWrite writes) {
        writes.update(Schema.WRITER_FENCES, writer.fenceIn(connection.layout()), Updates.inc("writes", 1L));
        watching(() -> connection.cluster().bulkWrite(writer.session(), writes.operations()));
    }

    @Override
    public void commit() {
        try {
            writer.session().commitTransaction();
        } catch (MongoException e) {
            if (e.hasErrorLabel(MongoException.TRANSIENT_TRANSACTION_ERROR_LABEL)
                    && !e.hasErrorLabel(MongoException.UNKNOWN_TRANSACTION_COMMIT_RESULT_LABEL)) {
                throw new StoreException(StoreException.Kind.CONTENTION, MongoErrors.reason(e), e);
            }
            isSound = false;
            // If the commit never arrived, the transaction still holds its documents.
            writers.abortTransactionOf(writer.id());
            throw unknown(MongoErrors.reason(e), e);
        } catch (IllegalStateException e) {
            isSound = false;
            throw unknown("the client was closed", e);
        }
        if (raisesGeneration) {
            afterRaisingGeneration.run();
        }
    }

    ClientSession session() {
        return writer.session();
    }

    /** Ends it on the server. Unlike the other methods, this may be called while another thread uses the session. */
    void kill() {
        isSound = false;
        writers.abortTransactionOf(writer.id());
    }

    private static StoreException unknown(String reason, RuntimeException cause) {
        return new StoreException(
                StoreException.Kind.OUTCOME_UNKNOWN, "MongoDB did not confirm a commit: " + reason, cause);
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        // The driver swallows the failures of an abort.
        if (writer.session().hasActiveTransaction()) {
            writer.session().abortTransaction();
        }
        if (isSound && !writer.session().getServerSession().isMarkedDirty()) {
            writers.giveBack(writer);
            if (!flowsWithoutCopy.isEmpty()) {
                copyGenerations();
            }
        } else {
            Writers.discard(writer);
        }
    }

    /** One try is enough, as the next transaction that misses a copy makes another. */
    private void copyGenerations() {
        try (MongoTransaction copying = new MongoTransaction(connection, writers, Partition.FIRST, () -> {})) {
            GuardedRows rows = copying.lock(guarding(flowsWithoutCopy));
            BulkWrite writes = new BulkWrite(connection);
            flowsWithoutCopy.forEach(flow -> Generations.copy(writes, flow, generationIn(rows, flow), writer.home()));
            copying.send(writes);
            copying.commit();
        } catch (RuntimeException e) {
            LOG.debug("Could not copy the generations of {} to their shard", flowsWithoutCopy, e);
        }
    }

    private <T> T watching(Supplier<T> step) {
        try {
            return MongoErrors.translating(step);
        } catch (StoreException e) {
            if (e.kind() == StoreException.Kind.CONTENTION) {
                writers.sweepIfDue();
            } else {
                isSound = false;
            }
            throw e;
        }
    }
}
