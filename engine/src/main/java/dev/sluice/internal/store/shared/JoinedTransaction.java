package dev.sluice.internal.store.shared;

import dev.sluice.SluiceException;
import dev.sluice.internal.store.query.QueryRepository;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.task.TaskRow;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A caller's own transaction, for the length of one call. It only reads and inserts rows with new ids, so it takes no lock
 * that anyone waits for.
 */
public interface JoinedTransaction extends AutoCloseable {
    /** Reads as the transaction sees the store, through its connection. */
    QueryRepository reads();

    /** What an earlier {@link #insert} that has not been rolled back has named it. */
    @Nullable
    String name();

    /** Whether reading what other callers insert would have the database abort one of them, as SERIALIZABLE does. */
    default boolean readsClash() {
        return false;
    }

    /** The first documents under the prefix, the transaction's own among them. */
    default List<Document> scan(DocumentKey prefix, int limit) {
        return reads().scanDocuments(prefix.shelf(), prefix.id(), null, limit);
    }

    void insert(String name, List<TaskRow> tasks, List<Document> documents);

    /** Leaves the transaction open, and its connection as it was found. */
    @Override
    default void close() {}

    static SluiceException refusal(String reason) {
        return new SluiceException(SluiceException.Code.BAD_REQUEST, "Sluice cannot share this transaction: " + reason);
    }
}
