package dev.sluice.compatibility;

import dev.sluice.internal.json.Json;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Texts that may be flows: those in a checkout's examples, manual and tests, and one around each value that they try. */
final class FlowSamples {
    private static final Pattern BLOCK = Pattern.compile("(?s)(?:```(?:yaml|json)|\"\"\")\n(.*?)(?:```|\"\"\")");
    private static final Pattern QUOTED = Pattern.compile("\"((?:[^\"\\\\\n]|\\\\.)++)\"|`([^`\n]++)`");
    private static final String STEP = "{key: f, start: a, steps: {a: {%s, next: z}, z: {type: end}}}";

    private FlowSamples() {}

    static Set<String> of(Checkout checkout) {
        Set<String> samples = new LinkedHashSet<>();
        checkout.files(".*\\.yaml", "examples").forEach(file -> samples.add(Checkout.text(file)));
        for (Path file : checkout.files(".*\\.(md|java)", "docs", "engine/src/test", "acceptance/src/test")) {
            String text = Checkout.text(file);
            blocks(text).filter(block -> block.contains("steps")).forEach(samples::add);
            if (file.toString().matches(".*(expression.*|flows.md)")) {
                values(text).flatMap(FlowSamples::flowsAround).forEach(samples::add);
            }
        }
        return samples;
    }

    private static Stream<String> blocks(String text) {
        return BLOCK.matcher(text).results().map(block -> block.group(1).stripIndent());
    }

    /** String literals, inline code, and the cells of tables in text blocks. */
    private static Stream<String> values(String text) {
        return Stream.concat(
                        QUOTED.matcher(text)
                                .results()
                                .map(quoted -> quoted.group(1) == null
                                        ? quoted.group(2)
                                        : quoted.group(1).replace("\\\"", "\"").replace("\\\\", "\\")),
                        blocks(text).flatMap(block -> Stream.of(block.split("\n| \\| | -> | => ", -1))))
                .map(value -> value.strip().replaceFirst("^= ?", ""));
    }

    private static Stream<String> flowsAround(String value) {
        String literal = Json.quote(value);
        return Stream.of(
                STEP.formatted("type: set, set: {v: " + Json.quote("= " + value) + "}"),
                STEP.formatted("type: timer, after: " + literal),
                STEP.formatted("type: timer, at: " + literal),
                "{key: f, triggers: {t: {cron: %s}}, start: z, steps: {z: {type: end}}}".formatted(literal));
    }
}
