package dev.sluice.internal.language;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.internal.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class FlowSchemaTest {
    private static final Path PUBLISHED = Path.of("src/main/resources/dev/sluice/flow.schema.json");

    @Test
    void thePublishedSchemaHasWhatTheTypesOfStepSay() throws IOException {
        JsonNode assembled = FlowSchema.assemble();
        if (Boolean.getBoolean("schema.update")) {
            DefaultPrettyPrinter printer = new DefaultPrettyPrinter(Separators.createDefaultInstance()
                            .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                            .withObjectEmptySeparator(""))
                    .withObjectIndenter(new DefaultIndenter("  ", "\n"));
            Files.writeString(PUBLISHED, Json.MAPPER.writer(printer).writeValueAsString(assembled) + "\n");
        }
        assertThat(Json.MAPPER.readTree(PUBLISHED.toFile()))
                .as("the published schema, which -Dschema.update=true writes")
                .isEqualTo(assembled);
    }
}
