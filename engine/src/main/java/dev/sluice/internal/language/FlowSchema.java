package dev.sluice.internal.language;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.step.StepType;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** The JSON Schema of flows: the published file, with the parts for steps as their types give them. */
public final class FlowSchema {

    private static final Set<String> WITH_UNDO = StepTypes.ALL.stream()
            .filter(type ->
                    Json.read(type.schema(), JsonNode.class).path("properties").has("next")
                            && !type.name().equals("join"))
            .map(StepType::name)
            .collect(Collectors.toUnmodifiableSet());

    private FlowSchema() {}

    /** Whether a step of the type may have an {@code undo}, or be another's and so lack a {@code next}. A join belongs to its paths. */
    public static boolean takesPartInUndo(String type) {
        return WITH_UNDO.contains(type);
    }

    public static JsonNode assemble() {
        try (InputStream file = FlowSchema.class.getResourceAsStream("/dev/sluice/flow.schema.json")) {
            JsonNode schema = Json.MAPPER.readTree(file);
            ObjectNode definitions = schema.withObjectProperty("$defs");
            definitions.properties().removeIf(definition -> definition.getKey().endsWith("Step"));
            ArrayNode names = definitions.withObject("/step/properties/type").putArray("enum");
            ArrayNode cases = definitions.withObjectProperty("step").putArray("allOf");
            for (StepType type : StepTypes.ALL) {
                names.add(type.name());
                cases.add(Json.MAPPER.readTree(choosing(type.name())));
                definitions.set(type.name() + "Step", definitionOf(type));
            }
            return schema;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static JsonNode definitionOf(StepType type) throws IOException {
        // Merging adds to the fields that all steps have.
        ObjectNode step = Json.MAPPER
                .readerForUpdating(Json.MAPPER.readTree(common(type.name())))
                .readValue(type.schema());
        if (takesPartInUndo(type.name())) {
            step.withArrayProperty("required").removeIf(field -> field.asText().equals("next"));
            step.withObject("/properties/undo")
                    .put("$ref", "#/$defs/id")
                    .put("description", "The step beside it, with no next, that takes it back.")
                    .put("x-since", "0.2.0");
        }
        if (!type.catches().isEmpty()) {
            step.withObject("/properties/catch").put("$ref", "#/$defs/catches");
            ArrayNode kinds = step.putArray("x-catches");
            type.catches().stream()
                    .sorted()
                    .forEach(kind -> kinds.add(kind.name().toLowerCase(Locale.ROOT)));
        }
        return step;
    }

    private static String common(String type) {
        return """
            {
              "title": "a step of type %1$s",
              "type": "object",
              "description": "",
              "properties": {
                "type": {"const": "%1$s"},
                "name": {"type": "string"},
                "description": {"type": "string"},
                "metadata": {"$ref": "#/$defs/metadata"},
                "formerly": {"$ref": "#/$defs/formerly"}
              },
              "required": ["type"],
              "additionalProperties": false
            }
            """.formatted(type);
    }

    private static String choosing(String type) {
        return """
            {"if": {"properties": {"type": {"const": "%1$s"}}, "required": ["type"]}, "then": {"$ref": "#/$defs/%1$sStep"}}
            """.formatted(type);
    }
}
