package dev.sluice.server;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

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
}
