package dev.sluice.internal.draft;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.Change;
import dev.sluice.SluiceException;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.format.FlowDiff;
import dev.sluice.internal.json.Json;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fields to set and to unset, by JSON Pointer. */
public final class Patch {
    private static final Pattern POINTER = Pattern.compile("(/([^~]|~[01])*+)?");
    /** Pointers are walked by recursion. No flow may be this deep. */
    private static final int MOST_SEGMENTS = 600;

    /** A missing node as the value unsets the field. */
    record Write(String path, JsonNode value) {}

    private final List<Write> writes;

    private Patch(List<Write> writes) {
        this.writes = writes;
    }

    public static Patch of(Map<String, ? extends @Nullable Object> set, Collection<String> unset) {
        Stream.concat(set.keySet().stream(), unset.stream()).forEach(Patch::checkPointer);
        NavigableSet<String> setPaths = new TreeSet<>(set.keySet());
        for (String path : unset) {
            if (path.isEmpty()) {
                throw Rejections.badRequest("The whole flow cannot be unset; discard the draft instead");
            } else if (setPaths.contains(path)
                    || !setPaths.subSet(path + "/", path + "0").isEmpty()) {
                throw Rejections.badRequest("The edit both sets and unsets " + Rejections.quote(path));
            }
        }
        // Parents are set before their fields. Of a list the last items go first, so that the others keep their index.
        Stream<Write> sets = set.entrySet().stream()
                .map(field -> new Write(field.getKey(), tree(field.getKey(), field.getValue())))
                .sorted(Comparator.comparingLong(write -> depth(write.path())));
        Stream<Write> unsets = unset.stream()
                .distinct()
                .sorted(Comparator.comparingLong(Patch::depth)
                        .thenComparingInt(String::length)
                        .thenComparing(Comparator.naturalOrder())
                        .reversed())
                .map(path -> new Write(path, MissingNode.getInstance()));
        return new Patch(Stream.concat(sets, unsets).toList());
    }

    /** The patch that turns one flow into another. */
    static Patch between(JsonNode before, JsonNode after) {
        Map<String, @Nullable Object> set = new LinkedHashMap<>();
        List<String> unset = new ArrayList<>();
        for (Change change : FlowDiff.between(before, after)) {
            if (change.kind() == Change.Kind.REMOVED) {
                unset.add(change.path());
            } else {
                set.put(change.path(), change.after());
            }
        }
        if (!after.has("layout") && before.has("layout")) {
            unset.add(Touches.LAYOUT);
        } else if (!after.path("layout").equals(before.path("layout"))) {
            set.put(Touches.LAYOUT, after.path("layout"));
        }
        return of(set, unset);
    }

    List<Write> writes() {
        return writes;
    }

    Map<String, @Nullable Object> set() {
        Map<String, @Nullable Object> set = new LinkedHashMap<>();
        writes.stream()
                .filter(write -> !write.value().isMissingNode())
                .forEach(write -> set.put(write.path(), plain(write.value())));
        return set;
    }

    List<String> unset() {
        return writes.stream()
                .filter(write -> write.value().isMissingNode())
                .map(Write::path)
                .toList();
    }

    /** Gives a changed copy. A field that is the only one to come where only one goes, as in a rename, has its place. */
    public JsonNode applyTo(JsonNode flow) {
        JsonNode result = flow.deepCopy();
        for (Write write : writes) {
            JsonPointer pointer = JsonPointer.compile(write.path());
            if (write.value().isMissingNode()) {
                remove(result.at(pointer.head()), pointer.last());
            } else {
                result = with(result, pointer, write);
            }
        }
        for (String parent : unset().stream()
                .map(path -> path.substring(0, path.lastIndexOf('/')))
                .distinct()
                .toList()) {
            if (flow.at(parent) instanceof ObjectNode before && result.at(parent) instanceof ObjectNode after) {
                keepPlace(before, after);
            }
        }
        return result;
    }

    static String inside(String path, String name) {
        return path + "/" + name.replace("~", "~0").replace("/", "~1");
    }

    static @Nullable Object plain(JsonNode value) {
        return value.isMissingNode() ? null : Json.parse(Json.write(value));
    }

    private static JsonNode with(JsonNode node, JsonPointer rest, Write write) {
        if (rest.matches()) {
            return write.value().deepCopy();
        }
        String name = rest.getMatchingProperty();
        if (node instanceof ArrayNode list) {
            int index = name.equals("-") ? list.size() : rest.getMatchingIndex();
            if (index < 0 || index > list.size()) {
                throw cannotSet(write, "a list of " + list.size() + " has no item " + Rejections.quote(name));
            }
            JsonNode item = with(list.path(index), rest.tail(), write);
            if (index == list.size()) {
                return list.add(item);
            }
            list.set(index, item);
            return list;
        }
        if (node.isValueNode()) {
            throw cannotSet(write, "it is inside a value that has no fields");
        }
        ObjectNode fields = node instanceof ObjectNode object ? object : Json.MAPPER.createObjectNode();
        return fields.set(name, with(fields.path(name), rest.tail(), write));
    }

    private static void keepPlace(ObjectNode before, ObjectNode after) {
        List<String> added =
                Items.names(before, after).filter(name -> !before.has(name)).toList();
        if (added.size() == 1 && before.size() == after.size()) {
            Map<String, JsonNode> ordered = new LinkedHashMap<>();
            before.fieldNames().forEachRemaining(old -> {
                String name = after.has(old) ? old : added.getFirst();
                ordered.put(name, after.get(name));
            });
            after.removeAll().setAll(ordered);
        }
    }

    private static void remove(JsonNode parent, JsonPointer last) {
        if (parent instanceof ArrayNode list) {
            list.remove(last.getMatchingIndex());
        } else if (parent instanceof ObjectNode fields) {
            fields.remove(last.getMatchingProperty());
        }
    }

    private static void checkPointer(String path) {
        if (!POINTER.matcher(path).matches() || depth(path) > MOST_SEGMENTS) {
            throw Rejections.badRequest(
                    Rejections.quote(path) + " is not a JSON Pointer into a flow, such as /steps/wait/after");
        }
    }

    private static long depth(String path) {
        return path.chars().filter(c -> c == '/').count();
    }

    private static JsonNode tree(String path, @Nullable Object value) {
        try {
            return Json.read(Json.write(value), JsonNode.class);
        } catch (IllegalArgumentException e) {
            throw Rejections.badRequest(
                    "The value for " + Rejections.quote(path) + " cannot be stored as JSON: " + e.getMessage());
        }
    }

    private static SluiceException cannotSet(Write write, String reason) {
        return Rejections.badRequest(Rejections.quote(write.path()) + " cannot be set: " + reason);
    }
}
