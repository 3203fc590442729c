package dev.sluice.internal.format.document;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A spot in a document, which may be empty. Reading one of the wrong type gives nothing, so that checks can go on. */
public final class Place {
    private final @Nullable Place parent;
    private final String name;
    private final JsonNode node;
    private final Problems problems;

    Place(@Nullable Place parent, String name, JsonNode node, Problems problems) {
        this.parent = parent;
        this.name = name;
        this.node = node;
        this.problems = problems;
    }

    /** Its field name, or its index in a list. */
    public String name() {
        return name;
    }

    public JsonNode node() {
        return node;
    }

    public boolean exists() {
        return !node.isMissingNode();
    }

    public boolean has(String field) {
        return node.has(field);
    }

    public Place at(String field) {
        return new Place(this, field, node.path(field), problems);
    }

    public List<Place> fields() {
        return node.propertyStream().map(field -> at(field.getKey())).toList();
    }

    public List<Place> items() {
        return IntStream.range(0, node.isArray() ? node.size() : 0)
                .mapToObj(i -> new Place(this, Integer.toString(i), node.get(i), problems))
                .toList();
    }

    public @Nullable String text() {
        return node.textValue();
    }

    public String textOr(String otherwise) {
        return node.isTextual() ? node.textValue() : otherwise;
    }

    /** Its JSON Pointer. */
    public String path() {
        return parent == null ? "" : parent.path() + "/" + escape(name);
    }

    public static String escape(String name) {
        return name.replace("~", "~0").replace("/", "~1");
    }

    /** For a broken rule, which a flow that is already stored is not held to. */
    public void refuse(String message) {
        problems.add(this::path, message);
    }

    /** Refuses it, and suggests the one of {@code names} that is nearest to {@code word}. */
    public void refuse(String message, String word, Collection<String> names) {
        refuse(message + problems.suggestion(word, names));
    }

    /** For what has no meaning to this release, so that not even a stored flow can be run. */
    public void cannotRead(String message) {
        problems.markUnreadable(this::path, message);
    }

    public void cannotRead(String message, String word, Collection<String> names) {
        cannotRead(message + problems.suggestion(word, names));
    }

    public void cannotReadBelow(String pointer, String message) {
        problems.markUnreadable(() -> path() + pointer, message);
    }
}
