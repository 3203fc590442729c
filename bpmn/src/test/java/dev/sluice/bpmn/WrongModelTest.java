package dev.sluice.bpmn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.FlowFile;
import dev.sluice.InvalidFlowException;
import dev.sluice.Limits;
import dev.sluice.internal.format.FlowReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WrongModelTest {
    private static void assertRefused(String content, String reason) {
        assertThatThrownBy(() -> new BpmnImporter().convert(FlowFile.of(content)))
                .isInstanceOf(InvalidFlowException.class)
                .hasMessageContaining(reason);
    }

    @Test
    void nothingOutsideTheFileIsRead(@TempDir Path folder) throws IOException {
        Path other = Files.writeString(folder.resolve("other.txt"), "private");
        assertRefused(
                "<?xml version='1.0'?>\n<!DOCTYPE a [<!ENTITY x SYSTEM '" + other.toUri() + "'>]><a>&x;</a>",
                "flow:2: The file has a DOCTYPE");
    }

    @Test
    void aFilePastALimitIsRefused() {
        assertRefused("<a>".repeat(101), "Depth limit (100)");
        assertRefused("<a>" + "<b/>".repeat(200_001), "Count limit (200000)");
        assertRefused("<a>" + " ".repeat(8 << 20), "more than 8 MiB");
    }

    @Test
    void aFileThatIsNoModelIsToldWhatItIs() {
        assertRefused("", "not XML");
        assertRefused("<project/>", "no model in BPMN 2.0");
        assertRefused(
                "<definitions xmlns='http://www.omg.org/spec/BPMN/20100524/MODEL'/>", "no process with anything in it");
        assertThatThrownBy(() -> new BpmnImporter()
                        .convert(FlowFile.of("m", "<a name='prüfen'/>".getBytes(StandardCharsets.ISO_8859_1))))
                .hasMessageContaining("encoding");
    }

    @Test
    void aProcessOfTooManyElementsIsRefusedAtOnce() {
        assertThatThrownBy(() -> Sketch.imported(Sketch.process("<task/>".repeat(2_001))))
                .hasMessageContaining("more than 2000");
    }

    /** Lines are dropped, repeated and robbed of their values, as by a bad merge. */
    @Test
    void aDamagedModelGivesAFlowADraftOrAMessage() throws IOException {
        Random random = new Random(23);
        List<Path> models = Stream.of("bpmn/real", "bpmn/tools", "bpmn/cases/suite", "dmn/level-2")
                .flatMap(folder -> Shared.list(Shared.folder(folder), 3, ".*\\.(bpmn|dmn)").stream())
                .toList();
        for (int round = 0; round < Integer.getInteger("rounds", 200); round++) {
            Path model = models.get(random.nextInt(models.size()));
            List<String> lines = new ArrayList<>(Files.readAllLines(model, StandardCharsets.ISO_8859_1));
            for (int change = 0; change < 1 + lines.size() / 20; change++) {
                damage(lines, random);
            }
            Imported imported = new BpmnImporter()
                    .convert(List.of(FlowFile.of(
                            model + " in round " + round,
                            String.join("\n", lines).getBytes(StandardCharsets.ISO_8859_1))));
            assertThat(imported.flows().size() + imported.refused().size()).isPositive();
            for (ImportedFlow flow : imported.flows()) {
                JsonNode draft = new FlowReader(Limits.defaults())
                        .readUnfinished(flow.file().content(), flow.source());
                assertThat(new FlowReader(Limits.defaults()).problems(draft).isEmpty())
                        .as(flow.source())
                        .isEqualTo(flow.isReady());
            }
        }
    }

    private static void damage(List<String> lines, Random random) {
        int at = random.nextInt(lines.size());
        String line = lines.get(at);
        if (line.matches("\\s*<[^<]*/>") && random.nextBoolean()) {
            lines.set(at, random.nextBoolean() ? "" : line + line);
        } else if (!line.contains("xmlns") && !line.contains("<?xml")) {
            String other = lines.get(random.nextInt(lines.size())).replaceAll(".* id=\"([^\"]*)\".*|.*", "$1");
            lines.set(
                    at,
                    Pattern.compile("=\"[^\"]*\"")
                            .matcher(line)
                            .replaceAll(value -> Matcher.quoteReplacement(
                                    random.nextInt(3) > 0 ? value.group() : "=\"" + other + "\"")));
        }
    }
}
