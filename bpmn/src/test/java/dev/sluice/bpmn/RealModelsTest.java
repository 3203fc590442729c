package dev.sluice.bpmn;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.FlowFile;
import dev.sluice.Limits;
import dev.sluice.internal.format.FlowReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Models as their authors saved them. */
class RealModelsTest {
    @Test
    void nearlyAllExecutableModelsGiveFlowsThatValidate() {
        Path folder = Shared.folder("bpmn/real");
        Imported imported = new BpmnImporter().convertFolder(folder);
        List<Path> executable = Shared.list(folder, Integer.MAX_VALUE, ".*\\.bpmn").stream()
                .filter(model -> textOf(model).contains("isExecutable=\"true\""))
                .toList();
        Map<String, List<ImportedFlow>> bySource =
                imported.flows().stream().collect(Collectors.groupingBy(ImportedFlow::source));
        long ready = executable.stream()
                .map(model -> bySource.get(folder.relativize(model).toString()))
                .filter(flows -> flows != null && flows.stream().allMatch(ImportedFlow::isReady))
                .count();

        System.out.printf(
                "real: %d of %d executable models validate. %s%n", ready, executable.size(), imported.summary());
        assertThat(100 * ready).isGreaterThanOrEqualTo(95L * executable.size());
        assertEachIsAccountedFor(imported, folder);
    }

    @Test
    void everyDrawingGivesAFlowADraftOrALocatedMessage() {
        Path folder = Shared.folder("bpmn/tools");
        Imported imported = new BpmnImporter().convertFolder(folder);

        System.out.println("tools: " + imported.summary());
        assertEachIsAccountedFor(imported, folder);
    }

    private static void assertEachIsAccountedFor(Imported imported, Path folder) {
        assertThat(Stream.concat(
                                imported.flows().stream().map(ImportedFlow::source),
                                imported.refused().keySet().stream())
                        .distinct())
                .hasSameSizeAs(Shared.list(folder, Integer.MAX_VALUE, ".*\\.(bpmn|dmn)"));
        assertThat(imported.refused().values()).allMatch(reason -> reason.line() > 0);
        FlowReader reader = new FlowReader(Limits.defaults());
        for (ImportedFlow flow : imported.flows()) {
            JsonNode draft = reader.readUnfinished(flow.file().content(), flow.source());
            assertThat(reader.problems(draft).isEmpty()).as(flow.source()).isEqualTo(flow.isReady());
            assertThat(flow.problems()).allMatch(problem -> problem.line() > 0);
        }
    }

    @Test
    void theWayAModelIsSavedMakesNoDifference() {
        List<Path> models = Shared.list(Shared.folder("bpmn/real"), Integer.MAX_VALUE, ".*\\.(bpmn|dmn)");
        for (int i = 0; i < models.size(); i += 13) {
            String text = textOf(models.get(i))
                    .replace("\uFEFF", "")
                    .replace("\r\n", "\n")
                    .replaceFirst("<\\?xml[^>]*>", "");
            List<String> flows = flowsOf(text.getBytes(StandardCharsets.UTF_8));
            Map<String, byte[]> others = Map.of(
                    "CR LF", text.replace("\n", "\r\n").getBytes(StandardCharsets.UTF_8),
                    "a byte order mark", ("\uFEFF" + text).getBytes(StandardCharsets.UTF_8),
                    "UTF-16", ("<?xml version='1.0' encoding='UTF-16'?>" + text).getBytes(StandardCharsets.UTF_16),
                    "Latin-1",
                            text.chars().allMatch(letter -> letter < 256)
                                    ? ("<?xml version='1.0' encoding='ISO-8859-1'?>" + text)
                                            .getBytes(StandardCharsets.ISO_8859_1)
                                    : text.getBytes(StandardCharsets.UTF_8),
                    "other prefixes",
                            text.replaceAll("(?<=[</\\s])(bpmn2?|camunda|zeebe):(?=[a-zA-Z]+[\\s=/>])", "x$1:")
                                    .replaceAll("xmlns:(bpmn2?|camunda|zeebe)=", "xmlns:x$1=")
                                    .getBytes(StandardCharsets.UTF_8));
            Path model = models.get(i);
            others.forEach((way, content) ->
                    assertThat(flowsOf(content)).as("%s with %s", model, way).isEqualTo(flows));
        }
    }

    private static List<String> flowsOf(byte[] model) {
        return new BpmnImporter()
                .convert(List.of(FlowFile.of("model", model))).flows().stream()
                        .map(ImportedFlow::yaml)
                        .toList();
    }

    private static String textOf(Path model) {
        return new String(FlowFile.of(model).content(), StandardCharsets.UTF_8);
    }
}
