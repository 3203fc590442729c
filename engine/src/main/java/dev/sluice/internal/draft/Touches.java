package dev.sluice.internal.draft;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * The revision at which each part of a draft last changed. With it an edit from any earlier revision is checked
 * without reading the history. A part is a value that was set, or something that was removed whole; of an added object
 * only the values count, so that two authors can both create the parent of their own fields. A list whose items
 * have moved is one part.
 */
record Touches(Map<String, Long> revisionByPath) {
    static final String LAYOUT = "/layout";
    static final Touches NONE = new Touches(Map.of());

    /** This is written with every edit. Past the bound, the oldest parts are merged into one for the whole flow. */
    private static final int MOST_CHARACTERS = 200_000;

    /** Any part may have changed. */
    static Touches allAt(long revision) {
        return new Touches(Map.of("", revision));
    }

    Touches after(JsonNode before, JsonNode after, long revision) {
        Map<String, Long> touched = new TreeMap<>(revisionByPath);
        compare("", before, after, path -> touched.put(path, revision));
        return new Touches(bounded(touched));
    }

    /** The parts that have changed after the revision. */
    NavigableSet<String> since(long revision) {
        NavigableSet<String> since = new TreeSet<>();
        revisionByPath.forEach((path, changedAt) -> {
            if (changedAt > revision) {
                since.add(path);
            }
        });
        return since;
    }

    private static void compare(String path, JsonNode before, JsonNode after, Consumer<String> touch) {
        if (path.equals(LAYOUT)) {
            return;
        }
        if (after.isObject() && (before.isObject() || before.isMissingNode())) {
            Items.names(before, after)
                    .forEach(name -> compare(Patch.inside(path, name), before.path(name), after.path(name), touch));
        } else if (before.isArray() && after.isArray() && Items.keepTheirPlaces(before, after)) {
            IntStream.range(0, after.size())
                    .forEach(index -> compare(path + "/" + index, before.get(index), after.get(index), touch));
        } else if (!before.equals(after)) {
            touch.accept(path);
        }
    }

    private static Map<String, Long> bounded(Map<String, Long> touched) {
        Map<String, Long> kept = new TreeMap<>();
        long characters = 0;
        for (Map.Entry<String, Long> part : touched.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .toList()) {
            characters += part.getKey().length();
            kept.merge(characters > MOST_CHARACTERS ? "" : part.getKey(), part.getValue(), Math::max);
        }
        return kept;
    }
}
