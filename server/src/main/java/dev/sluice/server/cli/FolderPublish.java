package dev.sluice.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.InFlight;
import dev.sluice.InvalidFlowException;
import dev.sluice.SluiceException;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.server.cli.FlowFolder.Entry;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;

/** Publishes a folder: the server tries every file, and only then do those that have changed go out, in a safe order. */
final class FolderPublish {
    private static final String NOTHING = "Nothing was published.";

    private final Client client;
    private final Publishing options;
    private final SortedMap<String, Entry> entries;
    private final ServerFlows server;
    private final Map<String, JsonNode> previews = new HashMap<>();

    private FolderPublish(Path folder, Publishing options, Client client) {
        this.client = client;
        this.options = options;
        this.entries = FlowFolder.readSome(folder, NOTHING);
        this.server = new ServerFlows(client);
    }

    static void run(Path folder, Publishing options, Client client) {
        if (options.ifVersion != null) {
            throw Rejections.badRequest("--if-version is for one file, and " + folder + " is a folder");
        }
        new FolderPublish(folder, options, client).run();
    }

    private void run() {
        FlowFolder.checkEach(entries.values(), NOTHING, entry -> previews.put(entry.key(), preview(entry)));
        List<String> order = order();
        for (String key : order) {
            if (options.dryRun) {
                showPreview(key);
                continue;
            }
            try {
                publish(key);
            } catch (SluiceException e) {
                throw new SluiceException(
                        e.code(),
                        e.getMessage() + "\nStopped at " + key + ", with " + order.indexOf(key) + " of " + order.size()
                                + " flows done. It is safe to publish the folder again.",
                        e);
            }
        }
        if (options.dryRun && !client.json) {
            Terminal.say(Publishing.DRY_RUN);
        }
    }

    /** A flow that is unchanged is there already, so nothing has to wait for it. */
    private List<String> order() {
        List<String> order = new ArrayList<>();
        SortedMap<String, PublishOrder.Links> changed = new TreeMap<>();
        entries.forEach((key, entry) -> {
            if (hasEffect(key)) {
                changed.put(key, PublishOrder.Links.of(entry.content()));
            } else {
                order.add(key);
            }
        });
        order.addAll(PublishOrder.of(changed, warning -> Terminal.complain("Warning: " + warning)));
        return order;
    }

    private boolean hasEffect(String key) {
        JsonNode preview = Objects.requireNonNull(previews.get(key));
        return !preview.path("changes").isEmpty()
                || preview.path("impact").valueStream().anyMatch(count -> count.asLong() > 0);
    }

    private JsonNode preview(Entry entry) {
        try {
            return options.preview(client, call(entry, options.inFlight));
        } catch (InvalidFlowException namesItsFile) {
            throw namesItsFile;
        } catch (SluiceException e) {
            throw new SluiceException(e.code(), entry.file().name() + ": " + e.getMessage(), e);
        }
    }

    private void showPreview(String key) {
        ObjectNode preview = withoutFlowsToCome(key, Objects.requireNonNull(previews.get(key)));
        client.show(preview.put("key", key), shown -> {
            int version = server.versionOf(key);
            if (!hasEffect(key)) {
                Terminal.say(key + " is unchanged, at version " + version + ".");
            } else if (version == 0) {
                Terminal.say(key + " would be new.");
            } else {
                Terminal.say(key + ", against version " + version + ":");
                options.printEffects(shown);
            }
        });
        Publishing.warn(client, preview, entry(key).file().name() + ": ");
    }

    /** A pipeline publishes the whole folder each time, which must not start a rollout of every flow. */
    private void publish(String key) {
        InFlight inFlight = hasEffect(key) ? options.inFlight : InFlight.KEEP;
        JsonNode publication = withoutFlowsToCome(key, client.send(call(entry(key), inFlight)));
        client.show(publication, Publishing::printPublication);
        Publishing.warn(client, publication, entry(key).file().name() + ": ");
        if (inFlight != InFlight.KEEP && !options.noWait) {
            Publishing.follow(client, key);
        }
    }

    /** Refused if someone has published the flow since the folder was checked. */
    private Call call(Entry entry, InFlight inFlight) {
        return Call.post("flows")
                .file(entry.file())
                .query("inFlight", inFlight)
                .query("ifVersion", server.versionOf(entry.key()));
    }

    /** The server warns of a called flow that it lacks, and cannot know that the folder has it. */
    private ObjectNode withoutFlowsToCome(String key, JsonNode answer) {
        Map<String, String> calls = PublishOrder.Links.of(entry(key).content()).calls();
        ObjectNode copy = answer.deepCopy();
        copy.withArrayProperty("warnings")
                .removeIf(warning -> entries.containsKey(
                        calls.getOrDefault(warning.path("path").asText(), "")));
        return copy;
    }

    private Entry entry(String key) {
        return Objects.requireNonNull(entries.get(key));
    }
}
