package dev.sluice.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** The current versions of a server's flows, as they were at one moment. */
final class ServerFlows {
    private final Client client;
    private final SortedMap<String, Integer> versions = new TreeMap<>();

    ServerFlows(Client client) {
        this.client = client;
        Listing.fetchAll(client, Call.get("flows"))
                .forEach(flow -> versions.put(
                        flow.path("key").asText(), flow.path("version").asInt()));
    }

    Set<String> keys() {
        return versions.keySet();
    }

    /** 0 if the server has no such flow. */
    int versionOf(String key) {
        return versions.getOrDefault(key, 0);
    }

    /** The version with its {@code flow}, {@code checksum}, author and time. */
    JsonNode current(String key) {
        return client.send(Call.get("flows", key, "versions", Integer.toString(versionOf(key))));
    }
}
