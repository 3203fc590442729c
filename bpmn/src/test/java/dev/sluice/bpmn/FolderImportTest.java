package dev.sluice.bpmn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.FlowFile;
import dev.sluice.InFlight;
import dev.sluice.testkit.TestEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FolderImportTest {
    private static final String DECISIONS = """
        <definitions xmlns='https://www.omg.org/spec/DMN/20191111/MODEL/' namespace='http://camunda.org/schema/1.0/dmn'>
          <decision id='size'><decisionTable hitPolicy='FIRST'>
            <input label='Total'><inputExpression typeRef='integer'><text>order.total</text></inputExpression></input><output name='band'/>
            <rule><inputEntry><text>cellInput > 100</text></inputEntry><outputEntry><text>"large"</text></outputEntry></rule>
            <rule><inputEntry><text>[1..100]</text></inputEntry><outputEntry><text>"small"</text></outputEntry></rule>
          </decisionTable></decision>
          <decision id='approvers'><informationRequirement><requiredDecision href='#size'/></informationRequirement>
            <decisionTable hitPolicy='COLLECT'><input><inputExpression><text>band</text></inputExpression></input><output name='group'/>
            <rule><inputEntry><text>"large"</text></inputEntry><outputEntry><text>"board"</text></outputEntry></rule>
            <rule><inputEntry><text>not(null)</text></inputEntry><outputEntry><text>"sales"</text></outputEntry></rule>
          </decisionTable></decision>
        </definitions>\
        """;

    @RegisterExtension
    final TestEngine engine = TestEngine.of();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        size      | singleEntry    | 500 | large
        size      | singleEntry    | 0   | null
        size      | singleResult   | 5   | {band=small}
        size      | collectEntries | 0   | []
        size      | resultList     | 5   | [{band=small}]
        approvers | collectEntries | 500 | [board, sales]
        approvers | singleEntry    | 5   | sales
        approvers | singleResult   | 0   | null
        approvers | resultList     | 5   | [{group=sales}]
        """)
    void aRuleTaskGivesTheSameWhetherItsDecisionCameWithItOrLater(
            String decision, String mapping, String total, String wanted) {
        FlowFile process = Sketch.around(
                "<businessRuleTask id='t' c:decisionRef='%s' c:mapDecisionResult='%s' c:resultVariable='answer'/>"
                        .formatted(decision, mapping));
        List<ImportedFlow> together = new BpmnImporter()
                .convert(List.of(FlowFile.of(DECISIONS), process))
                .flows();
        together.forEach(flow -> engine.publish(flow.file(), InFlight.KEEP));
        assertThat(together.getLast().yaml()).contains(decision.equals("size") ? "type: decide" : "type: call");

        for (ImportedFlow flow : List.of(together.getLast(), Sketch.imported(process))) {
            engine.publish(flow.file(), InFlight.KEEP);
            assertThat(engine.start("p", Map.of("order", Map.of("total", total)))
                            .assertCompleted()
                            .get()
                            .variables())
                    .hasEntrySatisfying(
                            "answer", found -> assertThat(String.valueOf(found)).isEqualTo(wanted));
        }
    }

    @Test
    void aDecisionMayBeCalledDecisionAndAScriptInARuleMakesADraft() {
        assertThat(new BpmnImporter().convert(FlowFile.of(DECISIONS.replace("'approvers'", "'decision'"))))
                .allMatch(ImportedFlow::isReady);
        assertThat(Sketch.imported(FlowFile.of(DECISIONS.replace(
                                "<inputEntry><text>cellInput",
                                "<inputEntry expressionLanguage='groovy'><text>cellInput")))
                        .problems())
                .containsExactly(
                        new Note("size", 4, "Only code can do this, and none runs inside a table: cellInput > 100"));
    }

    @Test
    void theReportSaysHowMuchCameOverAndWhatIsLeftToDo(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("rules.dmn"), DECISIONS);
        Files.write(
                Files.createDirectory(folder.resolve("a")).resolve("p.bpmn20.xml"),
                Sketch.around("<serviceTask id='t' c:delegateExpression='${mailer}'/>")
                        .content());
        Files.write(
                folder.resolve("sketch.bpmn"),
                Sketch.around("<serviceTask id='t'/>").content());
        Files.writeString(folder.resolve("broken.bpmn"), "<definitions>\n<process>");
        Files.writeString(folder.resolve("pom.xml"), "<project/>");

        assertThat(new BpmnImporter().convertFolder(folder).report())
                .contains(
                        "Flows ready to publish: 3. Drafts to finish: 1. Files refused: 1. Handlers to write: 1.",
                        "broken.bpmn: line 2: The XML cannot be read",
                        "p, from sketch.bpmn: line 2, t: The task does not say what does its work",
                        "## Handlers to write\n\n    mailer, for p",
                        "sketch.bpmn gives a flow of the same key");
    }
}
