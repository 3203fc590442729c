package dev.sluice.internal.format;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.Limits;
import dev.sluice.internal.format.document.ParsedFile;
import dev.sluice.internal.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ManualTest {
    @Test
    void everyExampleIsWellFormedAndEveryFlowIsValid() throws IOException {
        Map<String, String> examples = FlowText.published();
        assertThat(examples.values().stream().filter(FlowText::isFlow)).hasSizeGreaterThan(8);
        examples.forEach((source, yaml) -> {
            if (FlowText.isFlow(yaml)) {
                assertThat(FlowText.problems(yaml)).as(source).isEmpty();
            } else {
                assertThat(ParsedFile.parse(yaml, source, Limits.defaults())
                                .problems()
                                .list())
                        .as(source)
                        .isEmpty();
            }
        });
    }

    @Test
    void theReferenceNamesEveryFieldAndLimit() throws IOException {
        JsonNode schema = Json.MAPPER.readTree(
                FlowReader.class.getResource("/dev/sluice/flow.schema.json").openStream());
        List<String> fields = Stream.concat(
                        Stream.of(schema), schema.path("$defs").valueStream())
                .flatMap(part -> part.path("properties").propertyStream())
                .map(Map.Entry::getKey)
                .toList();
        StringBuilder pages = new StringBuilder();
        for (String page : List.of(
                "flows",
                "catches",
                "scopes",
                "undo",
                "forks",
                "http-step",
                "decision-tables",
                "triggers",
                "working-time")) {
            pages.append(Files.readString(Path.of("../docs/" + page + ".md")));
        }
        String reference = pages.toString();
        assertThat(fields)
                .contains("whenStopped")
                .allMatch(field -> reference.contains("`" + field + "`") || reference.contains(field + ":"));
        assertThat(Limits.Name.values()).allMatch(limit -> reference.contains(limit.name()));
    }
}
