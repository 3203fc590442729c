package dev.sluice.mongodb.internal;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.mongodb.client.ClientSession;
import com.mongodb.session.ServerSession;
import dev.sluice.internal.store.commit.Changes;
import dev.sluice.internal.store.query.QueryRepository;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.shared.JoinedTransaction;
import dev.sluice.internal.store.task.TaskRow;
import java.time.Duration;
import java.util.List;
import org.bson.BsonDocument;
import org.jspecify.annotations.Nullable;

/** A caller's transaction on MongoDB. */
final class MongoJoined implements JoinedTransaction {
    /** The names of open transactions. MongoDB has no savepoints, so a node may keep them itself. */
    static final class Names {
        private record Named(long transaction, String name) {}

        /** By the id of the session. No transaction lasts as long as they are kept. */
        private final Cache<BsonDocument, Named> latest = Caffeine.newBuilder()
                .executor(Runnable::run)
                .expireAfterWrite(Duration.ofHours(1))
                .maximumSize(100_000)
                .build();

        @Nullable
        String of(ServerSession session) {
            Named named = latest.getIfPresent(session.getIdentifier());
            return named != null && named.transaction() == session.getTransactionNumber() ? named.name() : null;
        }

        void put(ServerSession session, String name) {
            latest.put(session.getIdentifier(), new Named(session.getTransactionNumber(), name));
        }
    }

    private final Connection connection;
    private final ClientSession session;
    private final Names names;
    private final QueryRepository reads;

    MongoJoined(Connection connection, ClientSession session, Names names, QueryRepository reads) {
        if (!session.hasActiveTransaction()) {
            throw JoinedTransaction.refusal("the session has not started one");
        }
        if (!connection.hasBegun(session)) {
            throw JoinedTransaction.refusal("the session is of another MongoClient than its store's");
        }
        this.connection = connection;
        this.session = session;
        this.names = names;
        this.reads = reads;
    }

    @Override
    public QueryRepository reads() {
        return reads;
    }

    @Override
    public @Nullable String name() {
        return names.of(session.getServerSession());
    }

    @Override
    public void insert(String name, List<TaskRow> tasks, List<Document> documents) {
        BulkWrite writes = new BulkWrite(connection).add(Changes.inserting(tasks, documents));
        MongoErrors.run(() -> connection.cluster().bulkWrite(session, writes.operations()));
        names.put(session.getServerSession(), name);
    }
}
