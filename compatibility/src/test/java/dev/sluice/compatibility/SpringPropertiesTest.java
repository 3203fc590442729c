package dev.sluice.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each property of the last release's starter keeps its name, type and default. */
class SpringPropertiesTest {
    private static final String METADATA =
            "spring-boot-starter/target/classes/META-INF/spring-configuration-metadata.json";
    private static final JsonNode RELEASED = Checkout.RELEASED.json(METADATA);

    @Test
    void noPropertyIsBroken() {
        assertThat(lostIn(Checkout.CURRENT.json(METADATA))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"name, \"sluice.threads\"", "type, \"java.lang.Boolean\"", "defaultValue, 1"})
    void aBreakIsFound(String field, String json) {
        assertThat(lostIn(Edits.with(RELEASED, "/properties/0/" + field, json))).hasSize(1);
    }

    private static List<String> lostIn(JsonNode metadata) {
        return properties(RELEASED).stream()
                .filter(property -> !properties(metadata).contains(property))
                .toList();
    }

    private static List<String> properties(JsonNode metadata) {
        return metadata.path("properties")
                .valueStream()
                .map(property ->
                        property.path("name") + " " + property.path("type") + " " + property.path("defaultValue"))
                .toList();
    }
}
