package dev.sluice.server;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

/** Stores on the tests' database servers. */
final class TestStores {
    private TestStores() {}

    /** On POSTGRESQL or MONGODB. Skips the test if that server is not named, unless under CI. */
    static String urlOf(String store, String name) {
        String variable = "SLUICE_TEST_" + store + "_URL";
        String server = System.getenv().getOrDefault(variable, "");
        assumeTrue(!server.isEmpty() || System.getenv("CI") != null, variable + " is not set");
        return store.equals("MONGODB")
                ? server.replaceFirst("(://[^/?]+)[^?]*", "$1/" + name)
                : server + (server.contains("?") ? "&" : "?") + "schema=" + name;
    }

    /** To the database of a PostgreSQL store. */
    static Connection connect(String store) throws SQLException {
        URI url = URI.create(store);
        String[] login = url.getUserInfo().split(":", 2);
        return DriverManager.getConnection(
                "jdbc:postgresql://" + url.getHost() + ":" + url.getPort() + url.getPath(), login[0], login[1]);
    }
}
