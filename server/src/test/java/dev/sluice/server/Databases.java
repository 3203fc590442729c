package dev.sluice.server;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

/** Databases on the servers that the test run has started. */
final class Databases {
    private Databases() {}

    /** {@code store} is POSTGRESQL or MONGODB. Skips the test if its server is not named, except under CI. */
    static String url(String store, String name) {
        String variable = "SLUICE_TEST_" + store + "_URL";
        String server = System.getenv().getOrDefault(variable, "");
        assumeTrue(!server.isEmpty() || System.getenv("CI") != null, variable + " is not set");
        return store.equals("MONGODB")
                ? server.replaceFirst("(://[^/?]+)[^?]*", "$1/" + name)
                : server + (server.contains("?") ? "&" : "?") + "schema=" + name;
    }
}
