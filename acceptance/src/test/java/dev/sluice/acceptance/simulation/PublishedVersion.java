package dev.sluice.acceptance.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.internal.json.Json;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** The steps of one version as its JSON has them, those of scopes included. */
final class PublishedVersion {
    static final String FLOW = "(flow)";
    static final String CANCEL = "(cancel)";

    final int number;
    final JsonNode content;
    private final Map<String, JsonNode> steps = new LinkedHashMap<>();
    private final Map<String, String> scopes = new HashMap<>();
    private final Map<String, String> byPlace = new HashMap<>();
    private final Set<String> pairedJoins = new HashSet<>();

    PublishedVersion(int number, JsonNode content) {
        this.number = number;
        this.content = content;
        addStepsOf(content, null);
        ObjectNode flow = Json.MAPPER.createObjectNode().put("type", "scope");
        steps.put(FLOW, content.has("catch") ? flow.set("catch", content.get("catch")) : flow);
        steps.put(CANCEL, Json.MAPPER.createObjectNode().put("type", "undo"));
        steps.keySet().forEach(id -> byPlace.put(placeOf(id), id));
    }

    private void addStepsOf(JsonNode owner, String scope) {
        owner.path("steps").forEachEntry((id, step) -> {
            steps.put(id, step);
            scopes.put(id, scope);
            pairedJoins.add(step.path("join").asText());
            addStepsOf(step, id);
        });
    }

    Collection<JsonNode> steps() {
        return steps.values();
    }

    /** Of the steps in its file. */
    List<String> ids() {
        return steps.keySet().stream().filter(scopes::containsKey).toList();
    }

    JsonNode step(String id) {
        return steps.getOrDefault(id, MissingNode.getInstance());
    }

    String type(String id) {
        return step(id).path("type").asText();
    }

    /** The id that a step of another version has in this one, or null. A step that is renamed keeps its place's name. */
    String successor(String id) {
        return byPlace.get(placeOf(id));
    }

    private static String placeOf(String id) {
        return id.contains("_") ? id.substring(0, id.indexOf('_')) : id;
    }

    /** Null for one of the flow's own. */
    String scopeOf(String id) {
        return scopes.get(id);
    }

    /** Innermost first. */
    List<String> scopesAround(String id) {
        return Stream.iterate(scopeOf(id), Objects::nonNull, this::scopeOf).toList();
    }

    boolean isOrIsInside(String id, String other) {
        return id != null && (id.equals(other) || isOrIsInside(scopeOf(id), other));
    }

    boolean hasUndo(String id) {
        return step(id).has("undo");
    }

    boolean isUnderAnUndo(String id) {
        return id != null && (hasUndo(id) || isUnderAnUndo(scopeOf(id)));
    }

    boolean isFreeJoin(String id) {
        return type(id).equals("join") && !pairedJoins.contains(id);
    }

    boolean leadsInside(String id, JsonNode caught) {
        return id.equals(FLOW) || id.equals(scopeOf(caught.path("next").asText()));
    }

    static boolean interrupts(JsonNode caught) {
        return caught.path("interrupt").asBoolean(true);
    }

    /** The steps to which the lines that leave a step lead, but for those of its catches. */
    List<String> waysOn(String id) {
        JsonNode step = step(id);
        List<String> ways = new ArrayList<>();
        step.path("cases").forEach(each -> ways.add(each.path("next").asText()));
        step.path("branches").forEach(each -> ways.add(firstOf(each)));
        Stream.of("next", "default")
                .filter(step::has)
                .forEach(field -> ways.add(step.path(field).asText()));
        return ways;
    }

    static String firstOf(JsonNode branch) {
        return branch.path("next").asText(branch.asText());
    }

    long countWaysTo(String id) {
        return steps.keySet().stream()
                .flatMap(from -> Stream.concat(
                        waysOn(from).stream(),
                        step(from)
                                .path("catch")
                                .valueStream()
                                .map(caught -> caught.path("next").asText())))
                .filter(id::equals)
                .count();
    }

    /** Whether a path that enters the one step can come to the other, beside it. */
    boolean canReach(String from, String to) {
        return canReach(from, to, new HashSet<>());
    }

    private boolean canReach(String from, String to, Set<String> seen) {
        return from.equals(to)
                || (seen.add(from)
                        && Stream.concat(
                                        waysOn(from).stream(),
                                        step(from)
                                                .path("catch")
                                                .valueStream()
                                                .filter(caught -> !leadsInside(from, caught))
                                                .map(caught ->
                                                        caught.path("next").asText()))
                                .anyMatch(next -> canReach(next, to, seen)));
    }
}
