package dev.sluice.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.FlowFile;
import dev.sluice.Limits;
import dev.sluice.SluiceException;
import dev.sluice.internal.api.FlowFiles;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.format.FlowReader;
import dev.sluice.internal.json.Json;
import java.nio.file.Path;
import java.util.Collection;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/** The flows in a folder of files, as kept in version control. */
final class FlowFolder {
    /** A valid file. */
    record Entry(FlowFile file, FlowDefinition flow) {
        String key() {
            return flow.key();
        }

        /** Without its layout. */
        JsonNode content() {
            return Json.read(flow.content(), JsonNode.class);
        }
    }

    /** The server applies its own limits, which may be higher than the defaults. These only guard this process. */
    static final Limits GENEROUS = Limits.defaults()
            .with(Limits.Name.FLOW_FILE_BYTES, 32 << 20)
            .with(Limits.Name.VARIABLE_BYTES, 32 << 20)
            .with(Limits.Name.FLOW_STEPS, 100_000)
            .with(Limits.Name.NAME_BYTES, 2_000)
            .with(Limits.Name.NESTING_LEVELS, 256);

    private FlowFolder() {}

    /** Refuses a folder without flows, which in a pipeline is a wrong path and not a success. */
    static SortedMap<String, Entry> readSome(Path folder, String consequence) {
        SortedMap<String, Entry> entries = read(folder, consequence);
        if (entries.isEmpty()) {
            throw Rejections.badRequest(folder + ": there is no .yaml, .yml or .json file in it");
        }
        return entries;
    }

    /** By key. Prints what is wrong with each file, and then refuses them all, saying the {@code consequence}. */
    static SortedMap<String, Entry> read(Path folder, String consequence) {
        FlowReader reader = new FlowReader(GENEROUS);
        SortedMap<String, Entry> entries = new TreeMap<>();
        checkEach(FlowFiles.under(folder), consequence, file -> {
            Entry entry = new Entry(file, reader.read(file.content(), file.name()));
            Entry other = entries.putIfAbsent(entry.key(), entry);
            if (other != null) {
                throw Rejections.badRequest(
                        file.name() + ": " + other.file().name() + " has the key " + entry.key() + " too");
            }
        });
        return entries;
    }

    /** One that is refused does not hide the others. */
    static <T> void checkEach(Collection<T> files, String consequence, Consumer<T> check) {
        int refused = 0;
        for (T file : files) {
            try {
                check.accept(file);
            } catch (SluiceException e) {
                if (e.code() == SluiceException.Code.UNAVAILABLE) {
                    throw e;
                }
                Terminal.complain(String.valueOf(e.getMessage()));
                refused++;
            }
        }
        if (refused > 0) {
            throw Rejections.badRequest("Files refused: " + refused + " of " + files.size() + ". " + consequence);
        }
    }
}
