package dev.sluice.acceptance;

import java.net.URI;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.postgresql.ds.PGSimpleDataSource;

/** A schema for each test on the PostgreSQL server. */
public final class PostgresSchemas extends ServerDatabases {
    static final PostgresSchemas SHARED = new PostgresSchemas(TestStore.POSTGRESQL);
    static final PostgresSchemas POOLED = new PostgresSchemas(TestStore.PGBOUNCER);

    private final TestStore store;
    private Connection kept;

    private PostgresSchemas(TestStore store) {
        super(store);
        this.store = store;
    }

    /** Unpooled connections to the server. */
    public static PGSimpleDataSource dataSource() {
        return dataSource(TestStore.POSTGRESQL.serverUrl());
    }

    public static PGSimpleDataSource dataSource(String url) {
        URI server = URI.create(url.replaceFirst("^jdbc:", ""));
        PGSimpleDataSource source = new PGSimpleDataSource();
        source.setUrl("jdbc:postgresql://" + server.getRawAuthority().replaceFirst(".*@", "") + server.getRawPath()
                + (server.getRawQuery() == null ? "" : "?" + server.getRawQuery()));
        if (server.getUserInfo() != null) {
            String[] userAndPassword = server.getUserInfo().split(":", 2);
            source.setUser(userAndPassword[0]);
            source.setPassword(userAndPassword.length == 2 ? userAndPassword[1] : null);
        }
        return source;
    }

    public static String schemaOf(TestDatabase database) {
        return database.url().substring(database.url().lastIndexOf('=') + 1);
    }

    /** Runs a statement on the server, and gives the first column of what it finds. */
    public static List<String> run(String sql) {
        return SHARED.runOnKeptConnection(sql);
    }

    /** As {@link #run(String)}, on another server or database. */
    public static List<String> runOn(String url, String sql) {
        try (Connection connection = dataSource(url).getConnection()) {
            return run(connection, sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    String urlOf(String name) {
        String server = store.serverUrl();
        return server + (server.contains("?") ? "&" : "?") + "schema=" + name;
    }

    @Override
    void empty(String name) {
        run(String.join(
                ";",
                run("SELECT 'DELETE FROM ' || schemaname || '.' || tablename FROM pg_tables WHERE schemaname = '" + name
                        + "' AND tablename <> 'schema_version'")));
    }

    @Override
    void drop(String name) {
        run("DROP SCHEMA IF EXISTS " + name + " CASCADE");
    }

    private synchronized List<String> runOnKeptConnection(String sql) {
        try {
            if (kept == null || !kept.isValid(5)) {
                kept = dataSource().getConnection();
            }
            return run(kept, sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    public static List<String> run(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            List<String> found = new ArrayList<>();
            if (statement.execute(sql)) {
                ResultSet rows = statement.getResultSet();
                while (rows.next()) {
                    found.add(rows.getString(1));
                }
            }
            return found;
        }
    }
}
