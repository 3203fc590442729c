package dev.sluice.internal.format.field;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.internal.expression.Wording;
import dev.sluice.internal.form.Form;
import dev.sluice.internal.form.FormPatterns;
import dev.sluice.internal.format.document.Place;
import dev.sluice.internal.json.Json;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a form. JSON Schema passes over what it does not know, so a misspelt rule would check nothing: here that is refused.
 * So are references, by which a form could name any address or grow without bound.
 */
public final class FormReader {
    private static final int MOST_PARTS = 1_000;
    private static final List<String> TYPES =
            List.of("object", "array", "string", "number", "integer", "boolean", "null");
    private static final List<String> FORMATS =
            List.of("date", "date-time", "time", "duration", "email", "uri", "uuid", "hostname", "ipv4", "ipv6");

    /** What a keyword takes. */
    private enum Takes {
        TEXT("title", "description", "$comment", "$schema"),
        FLAG("uniqueItems", "readOnly", "deprecated"),
        NUMBER("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
        COUNT("minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties"),
        ANYTHING("default", "const", "examples"),
        VALUES("enum"),
        NAMES("required", "x-order"),
        TYPE("type"),
        FORMAT("format"),
        PATTERN("pattern"),
        FIELDS("properties"),
        INNER("items", "additionalProperties"),
        CONDITION("if", "then", "else", "not"),
        BRANCHES("allOf", "anyOf", "oneOf");

        private final String keywords;

        Takes(String... keywords) {
            this.keywords = String.join(" ", keywords);
        }
    }

    private static final Map<String, Takes> KEYWORDS = Arrays.stream(Takes.values())
            .flatMap(takes -> Stream.of(takes.keywords.split(" ")).map(keyword -> Map.entry(keyword, takes)))
            .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, (a, b) -> a, TreeMap::new));

    /** Where a part of a form stands. Only a part that describes a whole value can say that it has no other fields. */
    private enum Standing {
        VALUE,
        RULE
    }

    private int parts;
    private boolean isSound = true;

    private FormReader() {}

    /** Null if there is none, or it is wrong. */
    public static @Nullable Form read(Place form) {
        if (!form.node().isObject()) {
            return null;
        }
        FormReader reader = new FormReader();
        JsonNode rules = reader.part(form, Standing.VALUE);
        Set<String> fields = new LinkedHashSet<>();
        reader.gatherFields(form, fields);
        reader.expect(
                form.at("type"),
                form.at("type").textOr("object").equals("object")
                        && !form.at("type").node().isArray(),
                "the type object, as a form's fields become variables");
        ((ObjectNode) rules).put("unevaluatedProperties", false);
        return reader.isSound ? new Form(form.node(), rules, fields) : null;
    }

    private void gatherFields(Place part, Set<String> fields) {
        part.at("properties").fields().forEach(field -> fields.add(field.name()));
        Place others = part.at("additionalProperties");
        expect(
                others,
                !others.exists() || others.node().equals(BooleanNode.FALSE),
                "false, as an answer may set only the form's own fields");
        for (Place keyword : part.fields()) {
            Takes takes = KEYWORDS.get(keyword.name());
            (takes == Takes.BRANCHES ? keyword.items() : takes == Takes.CONDITION ? List.of(keyword) : List.<Place>of())
                    .forEach(branch -> gatherFields(branch, fields));
        }
    }

    /** Gives the rules that answers are held to: those written, and that an object has only the fields that it lists. */
    private JsonNode part(Place part, Standing role) {
        ObjectNode rules = Json.MAPPER.createObjectNode();
        if (part.node().isBoolean()) {
            return part.node();
        }
        if (++parts > MOST_PARTS) {
            expect(part, parts > MOST_PARTS + 1, "at most " + MOST_PARTS + " fields and rules in a form");
            return rules;
        }
        expect(part, part.node().isObject(), "a map such as { type: string }");
        for (Place keyword : part.fields()) {
            Takes takes = KEYWORDS.get(keyword.name());
            if (takes != null) {
                rules.set(keyword.name(), value(keyword, takes, role));
            } else if (!keyword.name().startsWith("x-")) {
                isSound = false;
                keyword.cannotRead(
                        keyword.name().equals("$ref")
                                ? "A form cannot have $ref; write the field out"
                                : "A form cannot have " + Wording.quote(keyword.name()),
                        keyword.name(),
                        KEYWORDS.keySet());
            }
        }
        if (role == Standing.VALUE && part.has("properties") && !part.has("additionalProperties")) {
            rules.put("unevaluatedProperties", false);
            requireFieldsToExist(part);
        }
        return rules.without(List.of("$schema", "x-order"));
    }

    private void requireFieldsToExist(Place object) {
        Set<String> fields = new TreeSet<>();
        new FormReader().gatherFields(object, fields);
        object.at("required").items().stream()
                .filter(name -> name.text() != null && !fields.contains(name.text()))
                .forEach(name -> name.refuse(
                        "The form has no field " + Wording.quote(name.textOr("")) + ", so no answer could fit",
                        name.textOr(""),
                        fields));
    }

    private JsonNode value(Place keyword, Takes takes, Standing within) {
        JsonNode value = keyword.node();
        switch (takes) {
            case TEXT -> expect(keyword, value.isTextual(), "text");
            case FLAG -> expect(keyword, value.isBoolean(), "true or false");
            case NUMBER -> expect(keyword, value.isNumber(), "a number");
            case COUNT -> expect(keyword, value.isInt() && value.intValue() >= 0, "a whole number from 0");
            case ANYTHING -> {}
            case VALUES -> expect(keyword, value.isArray() && !value.isEmpty(), "a list of choices");
            case NAMES ->
                expect(
                        keyword,
                        value.isArray() && value.valueStream().allMatch(JsonNode::isTextual),
                        "a list of fields, such as [approved], beside \"properties\"");
            case TYPE ->
                (value.isArray() && !value.isEmpty() ? keyword.items() : List.of(keyword))
                        .forEach(type -> expectOneOf(type, TYPES));
            case FORMAT -> expectOneOf(keyword, FORMATS);
            case PATTERN -> checkPattern(keyword);
            case FIELDS -> {
                expect(keyword, value.isObject(), "a map of fields");
                ObjectNode fields = Json.MAPPER.createObjectNode();
                keyword.fields().forEach(field -> fields.set(field.name(), part(field, within)));
                return fields;
            }
            case INNER -> {
                return part(keyword, within);
            }
            case CONDITION -> {
                return part(keyword, Standing.RULE);
            }
            case BRANCHES -> {
                expect(keyword, value.isArray() && !value.isEmpty(), "a list of rules");
                return Json.MAPPER
                        .createArrayNode()
                        .addAll(keyword.items().stream()
                                .map(branch -> part(branch, Standing.RULE))
                                .toList());
            }
        }
        return value;
    }

    private void checkPattern(Place pattern) {
        expect(pattern, pattern.node().isTextual(), "text");
        try {
            FormPatterns.compile(pattern.textOr(""));
        } catch (IllegalArgumentException e) {
            isSound = false;
            pattern.cannotRead(String.valueOf(e.getMessage()));
        }
    }

    private void expectOneOf(Place place, List<String> choices) {
        expect(place, choices.contains(place.textOr("")), "one of " + String.join(", ", choices));
    }

    private void expect(Place place, boolean holds, String expected) {
        if (!holds) {
            isSound = false;
            place.cannotRead("Expected " + expected);
        }
    }
}
