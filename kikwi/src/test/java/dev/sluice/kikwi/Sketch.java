package dev.sluice.kikwi;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.FlowFile;
import dev.sluice.Limits;
import dev.sluice.internal.format.document.ParsedFile;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Processes for tests, from as little text as will do. */
final class Sketch {
    private static final Map<String, String> TYPES = Map.ofEntries(
            Map.entry("task", "EXECUTABLE_TASK, executor: work"),
            Map.entry("wait", "EXTERNAL_TASK"),
            Map.entry("if", "EXCLUSIVE_GATEWAY"),
            Map.entry("split", "PARALLEL_GATEWAY"),
            Map.entry("join", "JOIN_GATEWAY"),
            Map.entry("timer", "TIMER_TASK"),
            Map.entry("catcher", "EVENT_CATCHER"),
            Map.entry("thrower", "EVENT_THROWER"),
            Map.entry("call", "CALL_ACTIVITY_COORDINATOR"),
            Map.entry("timeout", "BOUNDARY_INTERRUPTIVE_TIMER"),
            Map.entry("repeat", "BOUNDARY_NON_INTERRUPTIVE_TIMER"),
            Map.entry("error", "BOUNDARY_ERROR_HANDLER"),
            Map.entry("start", "DEFAULT_START_EVENT"),
            Map.entry("end", "DEFAULT_END_EVENT"));

    private Sketch() {}

    /** Nodes are separated by semicolons. Each is its id, its type, its targets, and other fields in YAML after a +. */
    static ObjectNode tree(String nodes) {
        String yaml = Arrays.stream(nodes.split(";", -1))
                .map(Sketch::node)
                .collect(Collectors.joining(", ", "{key: p, defaultStartPoint: a, flowNodes: {", "}}"));
        return (ObjectNode) parse(yaml);
    }

    static FlowFile file(String nodes) {
        return file(tree(nodes));
    }

    static FlowFile file(JsonNode process) {
        return FlowFile.of("p.kikwi", process.toPrettyString().getBytes(StandardCharsets.UTF_8));
    }

    static JsonNode parse(String yaml) {
        return ParsedFile.parse(yaml.getBytes(StandardCharsets.UTF_8), yaml, Limits.defaults())
                .root()
                .node();
    }

    private static String node(String sketch) {
        String[] parts = sketch.strip().split(" \\+ ", 2);
        List<String> words = List.of(parts[0].split(" ", -1));
        String flows = words.size() == 2
                ? ""
                : words.stream()
                        .skip(2)
                        .map(target -> "{targetNodeId: " + target + "}")
                        .collect(Collectors.joining(", ", ", outgoing: [", "]"));
        return words.get(0) + ": {type: " + TYPES.getOrDefault(words.get(1), words.get(1)) + flows
                + (parts.length > 1 ? ", " + parts[1] : "") + "}";
    }
}
