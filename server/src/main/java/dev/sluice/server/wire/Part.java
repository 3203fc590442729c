package dev.sluice.server.wire;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.SluiceException;

/** An object within a body. It is read when it is asked for, and so can be refused without the rest. */
public final class Part<T> {
    private final JsonNode json;

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public Part(JsonNode json) {
        this.json = json;
    }

    /** Holds it to the same rules as a body. {@code name} is what a refusal calls it. */
    public T read(String name, Class<T> type) {
        if (!json.isObject()) {
            throw new SluiceException(SluiceException.Code.BAD_REQUEST, "In '" + name + "': expected an object");
        }
        try {
            return RequestJson.bind(json, type);
        } catch (SluiceException e) {
            throw new SluiceException(e.code(), "In '" + name + "': " + e.getMessage(), e);
        }
    }

    /** A field's text, or else nothing, whatever is wrong with the rest. */
    public String text(String field) {
        return json.path(field).asText();
    }
}
