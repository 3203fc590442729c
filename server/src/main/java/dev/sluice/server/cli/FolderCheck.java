package dev.sluice.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.Change;
import dev.sluice.internal.format.FlowDiff;
import dev.sluice.server.cli.FlowFolder.Entry;
import dev.sluice.server.wire.Wire;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says where a server differs from a folder of flows. It only reads. */
final class FolderCheck {
    private static final String SAME = "same";
    private static final String DIFFERS = "differs";
    private static final String ONLY_IN_FILES = "only-in-files";
    private static final String ONLY_ON_SERVER = "only-on-server";

    private FolderCheck() {}

    /** Gives the exit code. */
    static int run(Path folder, boolean strict, Client client) {
        Map<String, Entry> entries = FlowFolder.readSome(folder, "Nothing was compared.");
        ServerFlows server = new ServerFlows(client);
        Set<String> keys = new TreeSet<>(entries.keySet());
        keys.addAll(server.keys());
        ObjectNode report = Wire.MAPPER.createObjectNode();
        ArrayNode flows = report.putArray("flows");
        keys.forEach(key -> flows.add(compare(key, entries.get(key), server)));
        long differing = flows.valueStream()
                .map(flow -> flow.path("state").asText())
                .filter(state -> !state.equals(SAME) && (strict || !state.equals(ONLY_ON_SERVER)))
                .count();
        client.show(report.put("differing", differing), shown -> {
            flows.forEach(FolderCheck::print);
            Terminal.say(
                    differing == 0 ? "The server has what the files say." : "Flows that differ: " + differing + ".");
        });
        return differing == 0 ? 0 : SluiceCommand.DIFFERS;
    }

    private static JsonNode compare(String key, @Nullable Entry entry, ServerFlows server) {
        ObjectNode flow = Wire.MAPPER.createObjectNode().put("key", key);
        if (entry != null) {
            flow.put("file", entry.file().name());
        }
        if (server.versionOf(key) == 0) {
            return flow.put("state", ONLY_IN_FILES);
        }
        JsonNode current = server.current(key);
        Stream.of("version", "publishedAt", "publishedBy").forEach(field -> flow.set(field, current.path(field)));
        if (entry == null) {
            return flow.put("state", ONLY_ON_SERVER);
        }
        List<Change> changes = FlowDiff.between(current.path("flow"), entry.content());
        return flow.put("state", changes.isEmpty() ? SAME : DIFFERS).set("changes", Wire.MAPPER.valueToTree(changes));
    }

    private static void print(JsonNode flow) {
        String key = flow.path("key").asText();
        String file = flow.path("file").asText();
        String version = "version " + flow.path("version") + ", published "
                + (flow.hasNonNull("publishedBy")
                        ? "by " + flow.path("publishedBy").asText() + " "
                        : "")
                + "at " + flow.path("publishedAt").asText();
        switch (flow.path("state").asText()) {
            case ONLY_IN_FILES -> Terminal.say(key + " is in " + file + ", and not on the server.");
            case ONLY_ON_SERVER -> Terminal.say(key + " has no file. The server has " + version + ".");
            case DIFFERS -> {
                Terminal.say(key + " is at " + version + ". Publishing " + file + " would change:");
                Publishing.printChanges(flow.path("changes"));
            }
            default -> {}
        }
    }
}
