package dev.sluice.kikwi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.InvalidFlowException;
import dev.sluice.Limits;
import dev.sluice.internal.format.FlowReader;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class SampleImportTest {
    @BeforeAll
    static void samples() {
        Samples.assumePresent();
    }

    @Test
    void everyValidFileGivesAValidFlowWithAllItsNodes() throws IOException {
        assertThat(Samples.names("valid")).hasSize(41).allSatisfy(name -> {
            KikwiImporter.Result result = KikwiImporter.convert(Samples.file(name));
            assertThat(new FlowReader(Limits.defaults()).problems(Sketch.parse(result.yaml())))
                    .isEmpty();
            assertThat(result.notes()).noneMatch(note -> note.contains("left out"));
        });
    }

    @Test
    void everyInvalidFileIsRefusedForItsReason() throws IOException {
        Map<String, String> reasons = Map.of(
                "boundary-catch-event-attached-to-event-catcher-invalid.json",
                        "\"CANCEL_CATCH\" cannot be attached to the EVENT_CATCHER",
                "boundary-catch-event-executable-task.json",
                        "\"CANCEL_CATCH\" cannot be attached to the EXECUTABLE_TASK",
                "call-activity-blank-called-element.json",
                        ":18: The call activity \"CALL_CHILD\" has no \"calledElement\"",
                "call-activity-invalid-boundary-catch-event.json",
                        "\"CANCEL_CATCH\" cannot be attached to the CALL_ACTIVITY_COORDINATOR",
                "event-catcher-boundary-non-timer-invalid.json",
                        "may only be BOUNDARY_INTERRUPTIVE_TIMER, BOUNDARY_NON_INTERRUPTIVE_TIMER (at",
                "event-catcher-group-static-invalid.json", "GROUP waits for several keys, but the providerType STATIC",
                "event-catcher-missing-provider-variable-invalid.json", "needs \"providerVariable\"",
                "timer-task-boundary-error-handler-invalid.json",
                        "BOUNDARY_ERROR_HANDLER \"SLA_ERROR\" cannot be attached to the TIMER_TASK");
        assertThat(Samples.names("invalid")).containsExactlyInAnyOrderElementsOf(reasons.keySet());
        reasons.forEach((name, reason) -> assertThatThrownBy(() -> KikwiImporter.convert(Samples.file(name)))
                .isInstanceOf(InvalidFlowException.class)
                .hasMessageContaining(reason));
    }
}
