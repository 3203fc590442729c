package dev.sluice.compatibility;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares JSON Schemas of two documents, for a program that keeps to the earlier. */
final class SchemaBreaks {
    /** Who makes the JSON. What the program sends must still be taken, and what it reads must still be given. */
    enum Way {
        SENT,
        READ
    }

    private record Pair(JsonNode before, JsonNode after, Way way) {}

    private final JsonNode earlierDocument;
    private final JsonNode laterDocument;
    private final Set<Pair> underWay = new HashSet<>();

    SchemaBreaks(JsonNode earlierDocument, JsonNode laterDocument) {
        this.earlierDocument = earlierDocument;
        this.laterDocument = laterDocument;
    }

    List<String> between(String place, JsonNode before, JsonNode after, Way way) {
        if (after.isMissingNode()) {
            return List.of(place + " is gone");
        }
        Pair pair = new Pair(before, after, way);
        if (!underWay.add(pair)) {
            return List.of();
        }
        List<JsonNode> earlier = alternatives(before, earlierDocument);
        List<JsonNode> later = alternatives(after, laterDocument);
        List<String> found = new ArrayList<>();
        for (JsonNode one : way == Way.SENT ? earlier : later) {
            (way == Way.SENT ? later : earlier)
                    .stream()
                            .map(other -> way == Way.SENT
                                    ? ofOneForm(place, one, other, way)
                                    : ofOneForm(place, other, one, way))
                            .min((a, b) -> a.size() - b.size())
                            .ifPresent(found::addAll);
        }
        underWay.remove(pair);
        return found;
    }

    private List<String> ofOneForm(String place, JsonNode before, JsonNode after, Way way) {
        JsonNode given = way == Way.SENT ? before : after;
        JsonNode expected = way == Way.SENT ? after : before;
        List<String> found = new ArrayList<>();
        if (expected.has("type")
                && !(given.has("type") && names(expected, "type").containsAll(names(given, "type")))) {
            found.add(place + " has changed its type from " + before.path("type") + " to " + after.path("type"));
        }
        if (before.has("format") && !before.path("format").equals(after.path("format"))) {
            found.add(place + " has changed its format");
        }
        if (after.has("enum")
                && (before.has("enum") ? !names(after, "enum").containsAll(names(before, "enum")) : way == Way.SENT)) {
            found.add(place + " has fewer choices");
        }
        // What could not be an object has no fields to lack.
        boolean hadFields = !given.has("type") || names(given, "type").contains("object");
        names(expected, "required").stream()
                .filter(field -> hadFields)
                .filter(field -> !names(given, "required").contains(field))
                .forEach(field -> found.add(
                        place + "/" + field + (way == Way.SENT ? " is now required" : " may now be left out")));
        if (way == Way.SENT) {
            found.addAll(narrowerBounds(place, before, after));
        }
        before.path("properties")
                .forEachEntry((field, schema) -> found.addAll(between(
                        place + "/" + field, schema, after.path("properties").path(field), way)));
        for (String inner : List.of("items", "additionalProperties")) {
            if (before.path(inner).isObject() && after.has(inner)) {
                found.addAll(between(place + "/*", before.path(inner), after.path(inner), way));
            }
        }
        return found;
    }

    private static List<String> narrowerBounds(String place, JsonNode before, JsonNode after) {
        return after.propertyStream()
                .filter(keyword -> keyword.getKey().matches("(min|max).*|pattern|default"))
                .filter(keyword -> !isAsWide(keyword.getKey(), before.path(keyword.getKey()), keyword.getValue()))
                .map(keyword -> place + " has another " + keyword.getKey())
                .toList();
    }

    private static boolean isAsWide(String keyword, JsonNode before, JsonNode after) {
        if (before.isNumber() && !keyword.equals("default")) {
            return keyword.startsWith("min") ? after.asLong() <= before.asLong() : after.asLong() >= before.asLong();
        }
        return before.equals(after) || (keyword.equals("default") && before.isMissingNode());
    }

    private static List<JsonNode> alternatives(JsonNode schema, JsonNode document) {
        if (schema.has("$ref")) {
            return alternatives(document.at(schema.path("$ref").asText().substring(1)), document);
        }
        return schema.has("anyOf")
                ? schema.path("anyOf")
                        .valueStream()
                        .flatMap(form -> alternatives(form, document).stream())
                        .toList()
                : List.of(schema);
    }

    private static Set<String> names(JsonNode schema, String keyword) {
        JsonNode names = schema.path(keyword);
        return (names.isTextual() ? Stream.of(names) : names.valueStream())
                .map(JsonNode::asText)
                .collect(Collectors.toSet());
    }
}
