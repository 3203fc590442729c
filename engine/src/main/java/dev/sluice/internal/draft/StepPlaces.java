package dev.sluice.internal.draft;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where the steps of a flow are, in whichever scopes. The flow may be unfinished, and so have an id twice. */
final class StepPlaces {
    private static final Pattern STEP = Pattern.compile("(?:/steps/[^/]*+)++");

    private final Map<String, JsonNode> stepsByPath = new LinkedHashMap<>();
    private final Map<String, List<String>> pathsByLastSegment = new HashMap<>();

    StepPlaces(JsonNode flow) {
        collect("", flow);
    }

    Map<String, JsonNode> stepsByPath() {
        return stepsByPath;
    }

    /** The paths of the steps that have the id which this pointer ends in. */
    List<String> namesakes(String path) {
        return pathsByLastSegment.getOrDefault(lastSegment(path), List.of());
    }

    static boolean isStep(String path) {
        return STEP.matcher(path).matches();
    }

    /** The innermost step that the pointer is in or at, or else the flow. */
    static String stepAround(String path) {
        Matcher step = STEP.matcher(path);
        return step.lookingAt() ? step.group() : "";
    }

    /** The scope that has the step, or else the flow. */
    static String holderOf(String step) {
        return step.substring(0, step.length() - lastSegment(step).length() - "/steps".length());
    }

    private void collect(String holder, JsonNode node) {
        node.path("steps").forEachEntry((id, step) -> {
            String path = Patch.inside(holder + "/steps", id);
            stepsByPath.put(path, step);
            pathsByLastSegment
                    .computeIfAbsent(lastSegment(path), last -> new ArrayList<>())
                    .add(path);
            collect(path, step);
        });
    }

    private static String lastSegment(String path) {
        return path.substring(path.lastIndexOf('/'));
    }
}
