package dev.sluice.internal.format;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.InvalidFlowException;
import dev.sluice.Limits;
import dev.sluice.Problem;
import dev.sluice.internal.format.document.ParsedFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Flows for tests, from as little text as will do. */
final class FlowText {
    static final FlowReader READER = new FlowReader(Limits.defaults());

    private FlowText() {}

    /** A flow that starts at {@code a}, with steps separated by semicolons. {@code z} is an end if it is mentioned. */
    static String steps(String steps) {
        String end = Pattern.compile("\\bz\\b").matcher(steps).find() ? "\n  z: {type: end}" : "";
        return "key: f\nstart: a\nsteps:\n  " + steps.strip().replaceAll(";\\s*", "\n  ") + end + "\n";
    }

    static JsonNode tree(String text) {
        return ParsedFile.parse(text, "f.yaml", Limits.defaults()).root().node();
    }

    static List<Problem> problems(String text) {
        try {
            READER.read(text, "f.yaml");
            return List.of();
        } catch (InvalidFlowException e) {
            return e.problems();
        }
    }

    static void assertOneProblem(String text, String path, String message) {
        assertThat(problems(text)).singleElement().satisfies(problem -> {
            assertThat(problem.message()).contains(message);
            assertThat(problem.path()).isEqualTo(path);
            assertThat(problem.line()).isPositive();
        });
    }

    /** Every flow under {@code examples/}, and every YAML block with steps in the README and the manual. */
    static Map<String, String> published() throws IOException {
        Map<String, String> flows = new TreeMap<>();
        for (Path file : files("../examples", ".yaml")) {
            flows.put(file.toString(), Files.readString(file));
        }
        for (Path page : Stream.concat(
                        files("../docs", ".md").stream(),
                        Stream.of(Path.of("../README.md")).filter(Files::exists))
                .toList()) {
            Pattern.compile("```ya?ml\\R(.*?)```", Pattern.DOTALL)
                    .matcher(Files.readString(page))
                    .results()
                    .forEach(block ->
                            flows.put(page + "@" + block.start(), block.group(1).stripIndent()));
        }
        return flows;
    }

    static boolean isFlow(String yaml) {
        return Pattern.compile("^\\s*steps:", Pattern.MULTILINE).matcher(yaml).find();
    }

    private static List<Path> files(String folder, String suffix) throws IOException {
        try (Stream<Path> files = Files.walk(Path.of(folder))) {
            return files.filter(file ->
                            file.toString().endsWith(suffix) && !file.toString().contains("/target/"))
                    .toList();
        }
    }
}
