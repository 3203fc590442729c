package dev.sluice.mongodb.internal;

import com.mongodb.ClientBulkWriteException;
import com.mongodb.MongoBulkWriteException;
import com.mongodb.MongoCommandException;
import com.mongodb.MongoException;
import com.mongodb.MongoOperationTimeoutException;
import com.mongodb.MongoSecurityException;
import com.mongodb.MongoTimeoutException;
import com.mongodb.WriteError;
import dev.sluice.internal.store.row.StoreException;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** What MongoDB's errors mean to the engine. */
final class MongoErrors {
    static final int DUPLICATE_KEY = 11000;

    static final int UNAUTHORIZED = 13;
    private static final int TIME_IS_UP = 50;

    /** Lock timeout, write conflict, snapshot not yet there, transaction ended by another, duplicate key. */
    private static final Set<Integer> CONTENTION = Set.of(24, 112, 246, 251, DUPLICATE_KEY);
    /** A chunk is changing hands, or has moved since the snapshot or since the router last heard where it is. */
    private static final Set<Integer> CHUNK_MOVED = Set.of(150, 239, 249, 250, 262, 272, 13388);

    /** Bad value, and a document or a transaction that is too large. */
    private static final Set<Integer> BAD_DATA = Set.of(2, 257, 388, 10334, 17419, 17420);

    private MongoErrors() {}

    static <T> T translating(Supplier<T> work) {
        try {
            return work.get();
        } catch (MongoException e) {
            throw translate(e);
        } catch (IllegalStateException e) {
            // The driver's word for a client that has been closed.
            throw new StoreException(StoreException.Kind.UNAVAILABLE, "The MongoDB store is closed", e);
        }
    }

    static void run(Runnable work) {
        translating(() -> {
            work.run();
            return true;
        });
    }

    static RuntimeException translate(MongoException e) {
        if (e instanceof ClientBulkWriteException bulk && bulk.getCause() != null) {
            return translate(bulk.getCause());
        }
        int code = firstWriteError(e).map(WriteError::getCode).orElse(e.getCode());
        if (CONTENTION.contains(code) || CHUNK_MOVED.contains(code)) {
            return new StoreException(StoreException.Kind.CONTENTION, reason(e), e);
        }
        return BAD_DATA.contains(code)
                ? new IllegalArgumentException("MongoDB refused the data: " + reason(e), e)
                : new StoreException(StoreException.Kind.UNAVAILABLE, "The MongoDB store failed: " + reason(e), e);
    }

    /** A router may report it for each write of a batch. */
    static boolean isTimeout(MongoException e) {
        return e instanceof MongoOperationTimeoutException
                || (e instanceof MongoBulkWriteException bulk
                        && bulk.getWriteErrors().stream().anyMatch(error -> error.getCode() == TIME_IS_UP));
    }

    /** One line, without the driver's dump of the answer or of the cluster. */
    static String reason(MongoException e) {
        if (e instanceof MongoSecurityException) {
            return "the user or password was refused; if the user was created in another database, name it in"
                    + " authSource";
        }
        if (e instanceof MongoTimeoutException) {
            return "no primary answered in time";
        }
        if (e instanceof MongoCommandException refusal) {
            // The server would quote the whole command.
            return refusal.getErrorCode() == UNAUTHORIZED
                    ? "not authorized; the URL needs a user with the role readWrite on the database"
                    : refusal.getErrorMessage();
        }
        return firstWriteError(e).map(WriteError::getMessage).orElse(String.valueOf(e.getMessage()));
    }

    private static Optional<WriteError> firstWriteError(MongoException e) {
        return e instanceof ClientBulkWriteException bulk
                ? bulk.getWriteErrors().values().stream().findFirst()
                : Optional.empty();
    }
}
