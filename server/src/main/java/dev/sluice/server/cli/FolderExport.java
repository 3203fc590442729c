package dev.sluice.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.SluiceException;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.format.FlowDiff;
import dev.sluice.internal.format.document.FlowWriter;
import dev.sluice.internal.json.Json;
import dev.sluice.server.cli.FlowFolder.Entry;
import dev.sluice.server.wire.Wire;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Writes a server's flows into a folder. A file that says the same already is left alone, with its comments. */
final class FolderExport {
    private static final String NOTHING = "Nothing was written.";
    /** At four bytes each, they fit the name of a file. */
    private static final int MOST_NAME_CHARACTERS = 60;

    /** {@code flow} is null if the file stays as it is. */
    private record Target(
            String key, int version, Path file, @Nullable JsonNode flow) {}

    private final Path folder;
    private final boolean overwrite;
    private final Map<String, Entry> entries;
    private final Set<String> namesInUse = new HashSet<>();

    private FolderExport(Path folder, boolean overwrite) {
        if (Files.exists(folder) && !Files.isDirectory(folder)) {
            throw Rejections.badRequest(folder + ": it is not a folder");
        }
        this.folder = folder;
        this.overwrite = overwrite;
        this.entries = Files.exists(folder) ? FlowFolder.read(folder, NOTHING) : Map.of();
        entries.values()
                .forEach(entry -> namesInUse.add(folded(Path.of(entry.file().name()))));
    }

    /** With no {@code keys}, all flows. */
    static void run(Path folder, List<String> keys, boolean overwrite, Client client) {
        FolderExport export = new FolderExport(folder, overwrite);
        ServerFlows server = new ServerFlows(client);
        List<Target> targets = new ArrayList<>();
        FlowFolder.checkEach(
                keys.isEmpty() ? server.keys() : new TreeSet<>(keys),
                NOTHING,
                key -> targets.add(export.plan(key, server)));
        targets.forEach(export::write);

        ObjectNode report = Wire.MAPPER.createObjectNode();
        ArrayNode flows = report.putArray("flows");
        targets.forEach(target -> flows.addObject()
                .put("key", target.key())
                .put("version", target.version())
                .put("file", target.file().toString())
                .put("state", target.flow() == null ? "unchanged" : "written"));
        client.show(
                report,
                shown -> new Table()
                        .column("KEY", "key")
                        .column("VERSION", "version")
                        .column("FILE", "file")
                        .column("STATE", "state")
                        .print(flows, "flows"));
    }

    private Target plan(String key, ServerFlows server) {
        int version = server.versionOf(key);
        if (version == 0) {
            throw Rejections.noFlow(key);
        }
        JsonNode flow = server.current(key).path("flow");
        Entry entry = entries.get(key);
        if (entry == null) {
            return new Target(key, version, newFile(key), flow);
        }
        boolean differs = !FlowDiff.between(flow, entry.content()).isEmpty();
        if (differs && !overwrite) {
            throw Rejections.badRequest(entry.file().name() + " differs from version " + version
                    + " on the server. 'sluice flow check' shows how, and --overwrite replaces it");
        }
        String layout = entry.flow().layout();
        boolean hasMoved = flow.has("layout")
                && (layout == null || !flow.path("layout").equals(Json.read(layout, JsonNode.class)));
        return new Target(key, version, Path.of(entry.file().name()), differs || (overwrite && hasMoved) ? flow : null);
    }

    private Path newFile(String key) {
        String stem = key.substring(
                0, key.offsetByCodePoints(0, Math.min(MOST_NAME_CHARACTERS, key.codePointCount(0, key.length()))));
        try {
            Path file = folder.resolve(stem + ".yaml");
            for (int copy = 2; !namesInUse.add(folded(file)) || Files.exists(file); copy++) {
                file = folder.resolve(stem + "-" + copy + ".yaml");
            }
            return file;
        } catch (InvalidPathException e) {
            throw Rejections.badRequest("No file can be named after the flow " + key + " here. Use a UTF-8 locale");
        }
    }

    /** The folder may be checked out on a system that takes Order.yaml and order.yaml for one file. */
    private static String folded(Path file) {
        return Normalizer.normalize(file.toString(), Normalizer.Form.NFC).toLowerCase(Locale.ROOT);
    }

    private void write(Target target) {
        JsonNode flow = target.flow();
        if (flow == null) {
            return;
        }
        try {
            Files.createDirectories(folder);
            Files.writeString(
                    target.file(),
                    folded(target.file()).endsWith(".json")
                            ? new String(
                                            Wire.MAPPER
                                                    .writerWithDefaultPrettyPrinter()
                                                    .writeValueAsBytes(flow),
                                            StandardCharsets.UTF_8)
                                    + "\n"
                            : FlowWriter.yaml(flow));
        } catch (IOException e) {
            throw new SluiceException(
                    SluiceException.Code.BAD_REQUEST, target.file() + ": it cannot be written (" + e + ")", e);
        }
    }
}
