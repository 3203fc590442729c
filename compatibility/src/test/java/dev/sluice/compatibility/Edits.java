package dev.sluice.compatibility;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.internal.json.Json;

/** Breaks a document on purpose, to show that a check can fail. */
final class Edits {
    private Edits() {}

    /** A copy with the JSON at the pointer or, given null, with nothing there. Single quotes stand for double ones. */
    static JsonNode with(JsonNode document, String pointer, String json) {
        JsonNode copy = document.deepCopy();
        JsonPointer place = JsonPointer.compile(pointer);
        ObjectNode owner = (ObjectNode) copy.at(place.head());
        if (json == null) {
            owner.remove(place.last().getMatchingProperty());
        } else {
            owner.set(place.last().getMatchingProperty(), Json.read(json.replace('\'', '"'), JsonNode.class));
        }
        return copy;
    }
}
