package dev.sluice.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.mongodb.MongoCommandException;
import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoCollection;
import org.bson.Document;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;

class MongoDatabasesTest {
    @Test
    void emptyingADatabaseAbortsItsOpenTransactionsAndNoOthers() {
        Assumptions.assumeTrue(TestStore.MONGODB.isSelected());
        try (OpenTransaction own = new OpenTransaction();
                OpenTransaction other = new OpenTransaction()) {
            MongoDatabases.SHARED.empty(own.rows.getNamespace().getDatabaseName());

            assertThatThrownBy(own.session::commitTransaction).isInstanceOf(MongoCommandException.class);
            other.session.commitTransaction();
            assertThat(own.rows.countDocuments()).isZero();
            assertThat(other.rows.countDocuments()).isOne();
        }
    }

    private static final class OpenTransaction implements AutoCloseable {
        private final TestDatabase database = TestStore.MONGODB.createUnused();
        private final MongoClient client = MongoClients.create(database.url());
        private final ClientSession session = client.startSession();
        private final MongoCollection<Document> rows = client.getDatabase(
                        MongoDatabases.databaseOf(database).getName())
                .getCollection("rows");

        OpenTransaction() {
            session.startTransaction();
            rows.insertOne(session, new Document());
        }

        @Override
        public void close() {
            try (database;
                    client) {
                session.close();
            }
        }
    }
}
