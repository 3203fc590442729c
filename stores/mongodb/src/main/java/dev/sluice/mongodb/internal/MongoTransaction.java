package dev.sluice.mongodb.internal;

import com.mongodb.MongoException;
import com.mongodb.client.ClientSession;
import com.mongodb.client.model.Aggregates;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Sorts;
import com.mongodb.client.model.Updates;
import dev.sluice.internal.store.commit.Changes;
import dev.sluice.internal.store.commit.GuardKeys;
import dev.sluice.internal.store.commit.GuardedRows;
import dev.sluice.internal.store.commit.StoreTransaction;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.row.Skim;
import dev.sluice.internal.store.row.StoreException;
import dev.sluice.internal.store.task.Claim;
import dev.sluice.internal.store.task.TaskRow;
import dev.sluice.mongodb.internal.Writers.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.bson.conversions.Bson;

/**
 * Three round trips: read, write, commit. It locks nothing as it reads, but a write to a document that has changed since
 * its snapshot aborts it. {@link Writers} tells how flows, which it does not write, are guarded.
 */
final class MongoTransaction implements StoreTransaction {
    private static final int FENCE_ATTEMPTS = 5;

    private final Connection connection;
    private final Writers writers;
    private final Writer writer;
    private final Runnable afterRaisingGeneration;
    private boolean raisesGeneration;
    private volatile boolean isSound = true;
    private boolean closed;

    MongoTransaction(Connection connection, Writers writers, Runnable afterRaisingGeneration) {
        this.connection = connection;
        this.writers = writers;
        this.afterRaisingGeneration = afterRaisingGeneration;
        this.writer = MongoErrors.translating(writers::borrow);
    }

    @Override
    public GuardedRows lock(GuardKeys keys) {
        GuardRead read = new GuardRead(writer.id(), keys);
        return watching(() -> {
            for (int attempt = 0; attempt < FENCE_ATTEMPTS; attempt++) {
                if (!writer.session().hasActiveTransaction()) {
                    writer.session().startTransaction();
                }
                BsonDocument found = connection
                        .collection(Schema.WRITER_FENCES)
                        .aggregate(writer.session(), read.pipeline())
                        .first();
                if (found != null) {
                    return read.rowsIn(found);
                }
                writer.session().abortTransaction();
                writers.createFence(writer);
            }
            throw new StoreException(StoreException.Kind.CONTENTION, "Flows keep changing", null);
        });
    }

    /** Leases the claim's tasks in this transaction, which is still to be committed. */
    List<TaskRow> claim(Claim claim) {
        GuardedRows rows = lock(new GuardKeys(Set.of(claim.flow()), Set.of(), Set.of(), Set.of(), Set.of()));
        if (rows.documents().getOrDefault(Shelf.FLOW_STATES.key(claim.flow()), Document.ABSENT) != claim.generation()) {
            return List.of();
        }
        String collection = claim.table().tableName();
        List<Bson> due = List.of(
                Aggregates.match(Filters.and(Conditions.dueIn(claim.queue(), claim.now()), Schema.IS_KNOWN_KIND)),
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
                            Filters.in(
                                    Fields.ID, claimed.stream().map(TaskRow::id).toList()),
                            Updates.set("state", Codec.encode(claim.lock()))));
        }
        return claimed;
    }

    @Override
    public void write(Changes changes) {
        raisesGeneration = Stream.concat(changes.newDocuments().stream(), changes.rows().putDocuments().stream())
                .anyMatch(document -> document.key().shelf() == Shelf.FLOW_STATES);
        send(new BulkWrite(connection).add(changes));
    }

    /** The fence goes last, so that a stop finds it free most of the time. */
    private void send(BulkWrite writes) {
        writes.update(Schema.WRITER_FENCES, Filters.eq(writer.id()), Updates.inc("writes", 1L));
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
        } else {
            Writers.discard(writer);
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
