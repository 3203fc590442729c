package dev.sluice.acceptance.transaction;

import dev.sluice.Store;
import dev.sluice.TaskContext;
import java.util.List;
import java.util.UUID;

/** An application with tables of its own, {@code orders} and {@code charges}, in the database that Sluice uses. */
interface Shop extends AutoCloseable {
    String ORDERS = "orders";
    String CHARGES = "charges";

    /** One transaction. Closing it rolls back what was not committed. */
    interface Work extends AutoCloseable {
        AutoCloseable handle();

        void insert(String table, String value);

        void commit();

        @Override
        void close();
    }

    /** {@code name} is of the schema or the database that has the shop's tables. */
    static Shop at(String url, String name, int connections) {
        return url.startsWith("mongodb")
                ? new MongoShop(url, name, connections)
                : new PostgresShop(url, name, connections);
    }

    static String newName() {
        return "shop_" + UUID.randomUUID().toString().replace("-", "");
    }

    void createTables();

    void dropTables();

    Store store();

    Work begin();

    Class<? extends AutoCloseable> transactionType();

    /** Nothing keeps a value from being inserted twice. */
    void insert(AutoCloseable transaction, String table, String value);

    default void insert(TaskContext task, String value) {
        insert(task.transaction(transactionType()), CHARGES, value);
    }

    List<String> rows(String table);

    @Override
    void close();
}
