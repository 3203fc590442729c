package dev.sluice.acceptance.transaction;

import com.zaxxer.hikari.HikariDataSource;
import dev.sluice.Store;
import dev.sluice.acceptance.PostgresSchemas;
import dev.sluice.sql.PostgresStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

final class PostgresShop implements Shop {
    final HikariDataSource pool = new HikariDataSource();

    private final String sluiceSchema;
    private final String name;

    PostgresShop(String url, String name, int connections) {
        this.name = name;
        this.sluiceSchema = url.replaceFirst(".*schema=([\\w-]+).*", "$1");
        // The driver's own COMMIT would be a prepared statement, which this pooler does not carry.
        boolean isPooled = url.startsWith(System.getenv().getOrDefault("SLUICE_TEST_PGBOUNCER_URL", "none"));
        pool.setDataSource(PostgresSchemas.dataSource(url.replaceFirst(
                "schema=[\\w-]+", "ApplicationName=" + name + (isPooled ? "&prepareThreshold=0" : ""))));
        pool.setMaximumPoolSize(connections);
        pool.setMinimumIdle(0);
        pool.setConnectionTimeout(120_000);
    }

    static List<String> run(AutoCloseable connection, String sql) {
        try {
            return PostgresSchemas.run((Connection) connection, sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    String table(String table) {
        return name + "." + table;
    }

    @Override
    public void createTables() {
        PostgresSchemas.run("CREATE SCHEMA %s; CREATE TABLE %s (value text); CREATE TABLE %s (value text)"
                .formatted(name, table(ORDERS), table(CHARGES)));
    }

    @Override
    public void dropTables() {
        PostgresSchemas.run("DROP SCHEMA " + name + " CASCADE");
    }

    @Override
    public Store store() {
        return PostgresStore.of(pool, sluiceSchema);
    }

    @Override
    public Work begin() {
        try {
            Connection connection = pool.getConnection();
            connection.setAutoCommit(false);
            return new OnConnection(connection);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public Class<? extends AutoCloseable> transactionType() {
        return Connection.class;
    }

    @Override
    public void insert(AutoCloseable transaction, String table, String value) {
        run(transaction, "INSERT INTO " + table(table) + " VALUES ('" + value + "')");
    }

    @Override
    public List<String> rows(String table) {
        return PostgresSchemas.run("SELECT value FROM " + table(table));
    }

    @Override
    public void close() {
        pool.close();
    }

    private final class OnConnection implements Work {
        private final Connection connection;

        OnConnection(Connection connection) {
            this.connection = connection;
        }

        @Override
        public AutoCloseable handle() {
            return connection;
        }

        @Override
        public void insert(String table, String value) {
            PostgresShop.this.insert(connection, table, value);
        }

        @Override
        public void commit() {
            try {
                connection.commit();
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
        }

        @Override
        public void close() {
            try (connection) {
                connection.rollback();
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
        }
    }
}
