package dev.sluice.acceptance.simulation;

import static dev.sluice.acceptance.simulation.Promise.DECISIONS;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.internal.json.Json;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Works out from the published JSON which rules of a table match, and what it gives. */
final class DecisionCheck {
    static final String RESULT = "verdict";

    /** The cells that tables have for the count, and what each means. */
    static final SortedMap<String, Predicate<Integer>> ON_COUNT = new TreeMap<>(Map.<String, Predicate<Integer>>of(
            "-", n -> true,
            "null", n -> n == null,
            "> 1", n -> n != null && n > 1,
            "[1..2]", n -> n != null && n >= 1 && n <= 2,
            "not(1, 3)", n -> n == null || (n != 1 && n != 3),
            "not(< 2)", n -> n != null && n >= 2));

    private DecisionCheck() {}

    static JsonNode resultOf(Course course, Token token, Transition.Entry made) {
        ObjectNode variables = Json.MAPPER.createObjectNode();
        List.of(FlowGenerator.COUNT, "urgent")
                .forEach(name -> variables.set(name, course.variables.get(name, token.holder)));
        return Json.read(Json.write(resultOf(course.stepOf(token), variables, made)), JsonNode.class);
    }

    private static Object resultOf(JsonNode table, JsonNode variables, Transition.Entry made) {
        String hit = table.path("hit").asText();
        JsonNode rules = table.path("rules");
        List<Integer> matching = IntStream.range(0, rules.size())
                .filter(index -> matches(rules.get(index).path("when"), variables))
                .limit(hit.equals("first") ? 1 : rules.size())
                .boxed()
                .toList();
        List<Integer> points = matching.stream()
                .map(index -> rules.get(index).at("/then/points").asInt())
                .toList();
        DECISIONS.require(
                made.data().path("rules").toString().equals(Json.write(matching)),
                "%s should name the rules %s, for %s",
                made,
                matching,
                variables);
        DECISIONS.require(
                !(hit.equals("unique") && points.size() > 1)
                        && !(hit.equals("any") && Set.copyOf(points).size() > 1),
                "%s breaks the hit policy %s",
                made,
                hit);
        return switch (hit) {
            case "collect" ->
                points.stream().map(each -> Map.of("points", each)).toList();
            case "sum" -> points.stream().reduce(Integer::sum).orElse(null);
            default -> points.isEmpty() ? null : Map.of("points", Collections.max(points));
        };
    }

    private static boolean matches(JsonNode when, JsonNode variables) {
        JsonNode count = variables.path(FlowGenerator.COUNT);
        String hurry = when.path("hurry").asText();
        return ON_COUNT.get(when.path("count").asText()).test(count.isNumber() ? count.asInt() : null)
                && (hurry.equals("-") || hurry.equals(variables.path("urgent").toString()));
    }
}
