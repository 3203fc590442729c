package dev.sluice.internal.language;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectWriter;
import dev.sluice.internal.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class FlowSchemaTest {
    private static final Path PUBLISHED = Path.of("src/main/resources/dev/sluice/flow.schema.json");

    private static final ObjectWriter ONE_LINE =
            Json.MAPPER.writer(new DefaultPrettyPrinter(Separators.createDefaultInstance()
                            .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                            .withObjectEntrySpacing(Separators.Spacing.AFTER)
                            .withArrayValueSpacing(Separators.Spacing.AFTER)
                            .withObjectEmptySeparator(""))
                    .withObjectIndenter(null)
                    .withArrayIndenter(null));

    @Test
    void thePublishedSchemaHasWhatTheTypesOfStepSay() throws IOException {
        JsonNode assembled = FlowSchema.assemble();
        if (Boolean.getBoolean("schema.update")) {
            Files.writeString(PUBLISHED, print("", assembled, "") + "\n");
        }
        assertThat(Json.MAPPER.readTree(PUBLISHED.toFile()))
                .as("the published schema, which -Dschema.update=true writes")
                .isEqualTo(assembled);
    }

    /** Gives each field of a flow one line. */
    private static String print(String name, JsonNode node, String indent) throws IOException {
        if (!node.has("properties") && !Set.of("$defs", "properties", "allOf").contains(name)) {
            return ONE_LINE.writeValueAsString(node);
        }
        List<String> lines = new ArrayList<>();
        for (Map.Entry<String, JsonNode> field : node.properties()) {
            lines.add(Json.quote(field.getKey()) + ": " + print(field.getKey(), field.getValue(), indent + "  "));
        }
        for (int i = 0; node.isArray() && i < node.size(); i++) {
            lines.add(ONE_LINE.writeValueAsString(node.get(i)));
        }
        return (node.isArray() ? "[" : "{") + "\n  " + indent + String.join(",\n  " + indent, lines) + "\n" + indent
                + (node.isArray() ? "]" : "}");
    }
}
