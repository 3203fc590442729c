package dev.sluice.bench.harness;

import com.zaxxer.hikari.HikariDataSource;
import java.net.URI;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** A connection pool, and the few queries that check results. */
public final class Jdbc implements AutoCloseable {
    public final HikariDataSource pool = new HikariDataSource();

    /** Takes a store's URL, for SQLite or PostgreSQL. */
    public Jdbc(String url, int connections) {
        pool.setMaximumPoolSize(connections);
        if (url.startsWith("sqlite:")) {
            pool.setJdbcUrl("jdbc:" + url);
            return;
        }
        URI server = URI.create(url);
        pool.setJdbcUrl("jdbc:postgresql://" + server.getRawAuthority().replaceFirst(".*@", "") + server.getRawPath()
                + (server.getRawQuery() == null ? "" : "?" + server.getRawQuery()));
        if (server.getUserInfo() != null) {
            String[] userAndPassword = server.getUserInfo().split(":", 2);
            pool.setUsername(userAndPassword[0]);
            pool.setPassword(userAndPassword.length == 2 ? userAndPassword[1] : "");
        }
    }

    /** The first value that the query gives. */
    public String text(String sql, String... parameters) throws SQLException {
        try (Connection connection = pool.getConnection();
                PreparedStatement query = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                query.setString(i + 1, parameters[i]);
            }
            try (ResultSet rows = query.executeQuery()) {
                rows.next();
                return rows.getString(1);
            }
        }
    }

    public long count(String from, String... parameters) throws SQLException {
        return Long.parseLong(text("SELECT count(*) FROM " + from, parameters));
    }

    public void execute(String sql) throws SQLException {
        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    @Override
    public void close() {
        pool.close();
    }
}
