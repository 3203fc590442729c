package dev.sluice.bpmn;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.FlowFile;
import dev.sluice.InFlight;
import dev.sluice.SluiceException;
import dev.sluice.internal.json.Json;
import dev.sluice.testkit.TestEngine;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Imported models wait for what Operaton waited for. {@code -Dcases=PART} plays only those with that in their name. */
class RecordedCasesTest {
    @ParameterizedTest
    @CsvSource({"real, 98", "suite, 90"})
    void aModelThatIsAcceptedDoesNotDiffer(String set, int leastPercent) throws IOException {
        List<Path> cases =
                Shared.list(Shared.folder("bpmn/cases/" + set), 1, ".*(" + System.getProperty("cases", "") + ").*");
        List<String> refused = new ArrayList<>();
        List<String> differing = new ArrayList<>();
        for (Path folder : cases) {
            // One at a time, as over HTTP, so that no model leans on knowing the others.
            List<ImportedFlow> flows = Shared.list(folder, 1, ".*\\.bpmn").reversed().stream()
                    .flatMap(file -> new BpmnImporter().convert(asRecorded(file)).stream())
                    .toList();
            Optional<Note> problem =
                    flows.stream().flatMap(flow -> flow.problems().stream()).findFirst();
            if (problem.isPresent()) {
                refused.add(folder.getFileName() + ": " + problem.get());
            } else {
                play(flows, folder).ifPresent(difference -> differing.add(folder.getFileName() + ": " + difference));
            }
        }
        int agreeing = cases.size() - refused.size() - differing.size();
        System.out.printf(
                "cases/%s: %d of %d agree, %d are refused, %d differ%n",
                set, agreeing, cases.size(), refused.size(), differing.size());
        refused.forEach(reason -> System.out.println("  refused " + reason));
        differing.forEach(reason -> System.out.println("  differs " + reason));
        assertThat(differing.size()).as("cases that differ").isZero();
        assertThat(100 * agreeing).isGreaterThanOrEqualTo(leastPercent * cases.size());
    }

    private static Optional<String> play(List<ImportedFlow> flows, Path folder) throws IOException {
        JsonNode runs =
                Json.MAPPER.readTree(folder.resolve("runs.json").toFile()).path("runs");
        TestEngine engine = TestEngine.of();
        engine.beforeEach(null);
        try {
            flows.forEach(flow -> engine.publish(flow.file(), InFlight.KEEP));
            return new Playback(engine).play(runs);
        } catch (SluiceException | NoSuchElementException e) {
            return Optional.of("a move cannot be made: " + e);
        } finally {
            engine.afterEach(null);
        }
    }

    /** The recorder fires timers early, and Operaton counts a cycle's repeats by the clock. So none ever ran out. */
    private static FlowFile asRecorded(Path model) {
        return FlowFile.of(new String(FlowFile.of(model).content(), StandardCharsets.UTF_8)
                .replaceAll(">R\\d+/P30D<", ">R/P30D<"));
    }
}
