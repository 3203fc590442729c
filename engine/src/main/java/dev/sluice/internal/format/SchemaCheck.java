package dev.sluice.internal.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.internal.expression.Wording;
import dev.sluice.internal.format.document.Place;
import dev.sluice.internal.format.document.Spelling;
import dev.sluice.internal.language.FlowSchema;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Holds a flow against the published JSON Schema, which is the one list of fields, types and choices. It knows only the
 * keywords that the schema uses, and words its findings for the flow's author.
 */
final class SchemaCheck {
    private static final JsonNode SCHEMA = FlowSchema.assemble();
    private static final JsonNode DEFINITIONS = SCHEMA.path("$defs");
    private static final JsonNode STEP = DEFINITIONS.path("step");
    private static final Map<String, JsonNode> REFERENCES = new ConcurrentHashMap<>();
    private static final JsonNode UNTYPED_STEP = untypedStep();

    private final boolean finished;
    private final Map<String, String> releaseByField = new LinkedHashMap<>();

    private SchemaCheck(boolean finished) {
        this.finished = finished;
    }

    /** Reports unknown fields and wrong types, which not even a draft may have. */
    static void checkDraft(Place flow) {
        new SchemaCheck(false).check(flow, SCHEMA);
    }

    /** Also reports missing fields, and values that are out of range. */
    static void checkFinished(Place flow) {
        new SchemaCheck(true).check(flow, SCHEMA);
    }

    /** The release that added each of the flow's fields, by JSON Pointer, leaving out those of the first. */
    static Map<String, String> laterFields(Place flow) {
        SchemaCheck check = new SchemaCheck(false);
        check.check(flow, SCHEMA);
        return check.releaseByField;
    }

    private void check(Place place, JsonNode declared) {
        JsonNode schema = resolve(declared, place.node());
        JsonNode since = (declared.has("x-since") ? declared : schema).path("x-since");
        if (since.isTextual()) {
            releaseByField.put(place.path(), since.textValue());
        }
        if (schema.has("type") && !isOneOf(place.node(), schema.path("type"))) {
            place.cannotRead(mismatch(schema, place.node()));
            return;
        }
        if (finished) {
            checkRange(place, schema);
        }
        if (place.node().isObject() && schema.has("additionalProperties")) {
            checkFields(place, schema);
        }
        if (schema.has("items")) {
            place.items().forEach(item -> check(item, schema.path("items")));
        }
    }

    private static JsonNode resolve(JsonNode declared, JsonNode value) {
        JsonNode schema = declared.has("$ref")
                ? REFERENCES.computeIfAbsent(
                        declared.path("$ref").asText(), reference -> SCHEMA.at(reference.substring(1)))
                : declared;
        if (!schema.equals(STEP)) {
            return schema;
        }
        JsonNode typed = DEFINITIONS.path(value.path("type").asText() + "Step");
        return typed.isMissingNode() ? UNTYPED_STEP : typed;
    }

    private void checkFields(Place place, JsonNode schema) {
        JsonNode known = schema.path("properties");
        JsonNode others = schema.path("additionalProperties");
        for (Place field : place.fields()) {
            if (known.has(field.name())) {
                check(field, known.path(field.name()));
            } else if (others.isObject()) {
                check(field, others);
            } else {
                List<String> names =
                        known.propertyStream().map(Map.Entry::getKey).toList();
                String hint = Spelling.nearest(field.name(), names)
                        .map(name -> "did you mean \"" + name + "\"?")
                        .orElseGet(() -> "its fields are " + String.join(", ", names));
                field.cannotRead("Unknown field " + Wording.quote(field.name()) + " in "
                        + schema.path("title").asText() + "; " + hint);
            }
        }
        if (finished && schema.has("required")) {
            oneOrMany(schema.path("required"))
                    .filter(name -> !place.has(name))
                    .forEach(name -> place.at(name)
                            .refuse("The field \"" + name + "\" is missing from "
                                    + schema.path("title").asText()));
        }
    }

    private static void checkRange(Place place, JsonNode schema) {
        JsonNode value = place.node();
        List<String> choices =
                schema.has("enum") ? oneOrMany(schema.path("enum")).toList() : List.of();
        if (!choices.isEmpty() && !choices.contains(value.asText())) {
            place.cannotRead(
                    "Expected " + (choices.size() > 1 ? "one of " : "") + String.join(", ", choices) + ", but found "
                            + describe(value),
                    value.asText(),
                    value.isTextual() ? choices : List.of());
        }
        if (schema.has("minimum")
                && value.decimalValue().compareTo(schema.path("minimum").decimalValue()) < 0) {
            place.refuse("Expected at least " + schema.path("minimum") + ", but found " + describe(value));
        }
        if (schema.has("maximum")
                && value.decimalValue().compareTo(schema.path("maximum").decimalValue()) > 0) {
            String message = "Expected at most " + schema.path("maximum") + ", but found " + describe(value);
            if (schema.equals(SCHEMA.at("/properties/format"))) {
                place.cannotRead(message);
            } else {
                place.refuse(message);
            }
        }
        if (value.isContainerNode()
                && value.size()
                        < schema.path(value.isArray() ? "minItems" : "minProperties")
                                .asInt()) {
            place.refuse("Expected at least one entry, but found none");
        }
    }

    private static boolean isOneOf(JsonNode value, JsonNode types) {
        return types.isTextual()
                ? is(value, types.textValue())
                : types.valueStream().anyMatch(type -> isOneOf(value, type));
    }

    private static boolean is(JsonNode value, String type) {
        return switch (type) {
            case "object" -> value.isObject();
            case "array" -> value.isArray();
            case "string" -> value.isTextual();
            case "boolean" -> value.isBoolean();
            case "integer" -> value.isNumber() && value.canConvertToExactIntegral();
            default -> value.isNumber();
        };
    }

    private static String mismatch(JsonNode schema, JsonNode value) {
        String expected = schema.has("title")
                ? schema.path("title").asText()
                : oneOrMany(schema.path("type")).map(SchemaCheck::typeName).collect(Collectors.joining(" or "));
        boolean wantsQuotes = (value.isNumber() || value.isBoolean())
                && schema.path("type").asText().equals("string")
                && !schema.has("examples")
                && !schema.has("enum");
        return "Expected " + expected + ", but found " + describe(value) + (wantsQuotes ? "; put it in quotes" : "");
    }

    private static String typeName(String type) {
        return switch (type) {
            case "object" -> "a map";
            case "array" -> "a list";
            case "string" -> "text";
            case "boolean" -> "true or false";
            case "integer" -> "a whole number";
            default -> "a number";
        };
    }

    private static String describe(JsonNode value) {
        return switch (value.getNodeType()) {
            case OBJECT -> "a map";
            case ARRAY -> "a list";
            case STRING -> Wording.describe(value.textValue());
            case NUMBER -> Wording.describe(value.numberValue());
            case BOOLEAN -> value.asText();
            default -> "nothing";
        };
    }

    private static Stream<String> oneOrMany(JsonNode names) {
        return names.isTextual()
                ? Stream.of(names.asText())
                : names.valueStream().map(JsonNode::asText);
    }

    /** Until a step has a type, it may have the fields of any. */
    private static JsonNode untypedStep() {
        ObjectNode step = STEP.deepCopy();
        ObjectNode fields = step.put("additionalProperties", false).withObjectProperty("properties");
        oneOrMany(STEP.at("/properties/type/enum"))
                .forEach(type -> DEFINITIONS
                        .path(type + "Step")
                        .path("properties")
                        .forEachEntry((name, field) -> {
                            if (!name.equals("type")) {
                                fields.set(
                                        name,
                                        fields.has(name)
                                                        && !resolve(fields.get(name), field)
                                                                .equals(resolve(field, field))
                                                ? fields.objectNode()
                                                : field);
                            }
                        }));
        return step;
    }
}
