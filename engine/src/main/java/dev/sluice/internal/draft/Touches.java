package dev.sluice.internal.draft;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.DraftConflictException.Conflict;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The revision at which each part of a draft last changed. With it an edit from any earlier revision is checked
 * without reading the history. A part is a value that was set, or something that was removed whole; of an added object
 * only the values count, so that two authors can both create the parent of their own fields.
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

    /** The writes of a patch that would undo, or be lost in, what has changed since its author looked. */
    List<Conflict> clashes(Patch patch, long baseRevision, JsonNode flow) {
        NavigableSet<String> since = new TreeSet<>();
        revisionByPath.forEach((path, revision) -> {
            if (revision > baseRevision) {
                since.add(path);
            }
        });
        return patch.writes().stream()
                .filter(write -> !(write.path() + "/").startsWith(LAYOUT + "/"))
                .filter(write -> isInsideTouched(write, since, flow) || overwritesTouched(write, since, flow))
                .map(write ->
                        new Conflict(write.path(), Patch.plain(write.value()), Patch.plain(flow.at(write.path()))))
                .toList();
    }

    private static boolean isInsideTouched(Patch.Write write, Set<String> since, JsonNode flow) {
        String path = write.path();
        boolean changes = !flow.at(path).equals(write.value());
        for (int end = path.lastIndexOf('/'); end >= 0; end = path.lastIndexOf('/', end - 1)) {
            String outer = path.substring(0, end);
            // In a list that has grown or shrunk, the index may no longer mean the same item.
            if (since.contains(outer) && (changes || flow.at(outer).isArray())) {
                return true;
            }
        }
        return changes && since.contains(path);
    }

    private static boolean overwritesTouched(Patch.Write write, NavigableSet<String> since, JsonNode flow) {
        // '0' is the character after '/'.
        return since.subSet(write.path() + "/", write.path() + "0").stream()
                .anyMatch(inner -> !flow.at(inner)
                        .equals(write.value().at(inner.substring(write.path().length()))));
    }

    private static void compare(String path, JsonNode before, JsonNode after, Consumer<String> touch) {
        if (path.equals(LAYOUT)) {
            return;
        }
        if (after.isObject() && (before.isObject() || before.isMissingNode())) {
            Stream.concat(before.propertyStream(), after.propertyStream())
                    .map(Map.Entry::getKey)
                    .distinct()
                    .forEach(name -> compare(
                            path + "/" + name.replace("~", "~0").replace("/", "~1"),
                            before.path(name),
                            after.path(name),
                            touch));
        } else if (before.isArray() && after.isArray() && before.size() == after.size()) {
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
