package dev.sluice.acceptance.transaction;

import com.mongodb.ConnectionString;
import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoDatabase;
import dev.sluice.Store;
import dev.sluice.acceptance.MongoDatabases;
import dev.sluice.mongodb.MongoStore;
import java.util.ArrayList;
import java.util.List;
import org.bson.Document;

final class MongoShop implements Shop {
    final MongoClient client;

    private final String sluiceDatabase;
    private final MongoDatabase database;

    MongoShop(String url, String name, int connections) {
        client = MongoClients.create(url + "&maxPoolSize=" + connections);
        sluiceDatabase = new ConnectionString(url).getDatabase();
        database = client.getDatabase(name);
    }

    MongoCollection<Document> collection(String table) {
        return database.getCollection(table);
    }

    @Override
    public void createTables() {
        database.createCollection(ORDERS);
        database.createCollection(CHARGES);
    }

    @Override
    public void dropTables() {
        MongoDatabases.abortOpenTransactions(sluiceDatabase);
        database.drop();
    }

    @Override
    public Store store() {
        return MongoStore.of(client, sluiceDatabase);
    }

    @Override
    public Work begin() {
        ClientSession session = client.startSession();
        session.startTransaction();
        return new Work() {
            @Override
            public AutoCloseable handle() {
                return session;
            }

            @Override
            public void insert(String table, String value) {
                MongoShop.this.insert(session, table, value);
            }

            @Override
            public void commit() {
                session.commitTransaction();
            }

            @Override
            public void close() {
                session.close();
            }
        };
    }

    @Override
    public Class<? extends AutoCloseable> transactionType() {
        return ClientSession.class;
    }

    @Override
    public void insert(AutoCloseable transaction, String table, String value) {
        collection(table).insertOne((ClientSession) transaction, new Document("value", value));
    }

    @Override
    public List<String> rows(String table) {
        return collection(table).find().map(row -> row.getString("value")).into(new ArrayList<>());
    }

    @Override
    public void close() {
        client.close();
    }
}
