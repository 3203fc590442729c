package dev.sluice.acceptance.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Counts the steps, catches and events that instances have really been through. */
final class Coverage {
    private Coverage() {}

    static void count(Totals totals, Transition transition) {
        long runs = transition.entries("variables.changed").stream()
                .filter(change -> change.data().path("set").has(WorkCheck.RUN)
                        && !transition.step(change.step()).path("inline").asBoolean())
                .count();
        totals.add("commits that settle several items", runs > 1 ? 1 : 0);
        for (Transition.Entry entry : transition.history()) {
            totals.count("event: " + entry.type());
            JsonNode step = transition.step(entry.step());
            String type = step.path("type").asText();
            JsonNode caught = step.path("catch").path(entry.text("catch"));
            if (entry.is("timer.fired") || entry.is("timer.retimed")) {
                boolean working = (entry.text("catch").isEmpty() ? step : caught)
                        .path("after")
                        .asText()
                        .contains("working");
                totals.add("working time: " + entry.type(), working ? 1 : 0);
            }
            totals.add("deadlines of scopes re-timed", entry.is("timer.retimed") && type.equals("scope") ? 1 : 0);
            if (entry.is("instance.started")) {
                totals.count("instances");
                totals.count("started by: " + origin(transition, entry.data()));
                totals.add(
                        "started at a trigger's own step",
                        entry.data().path("trigger").has("start") ? 1 : 0);
            } else if (entry.is(type.equals("wait") ? "step.interrupted" : "step.finished")
                    || (entry.is("incident.opened") && type.equals("http"))) {
                totals.count("step: " + type + variant(step));
                variantsOf(transition, entry.step(), step)
                        .forEach(variant -> totals.count("step: " + type + " " + variant));
            }
        }
    }

    private static String origin(Transition transition, JsonNode start) {
        if (start.has("trigger")) {
            JsonNode trigger = transition
                    .flow()
                    .content(start.path("version").asInt())
                    .path("triggers")
                    .path(start.at("/trigger/id").asText());
            return Stream.of("event", "cron", "at", "every")
                    .filter(trigger::has)
                    .collect(Collectors.joining(" "));
        }
        return start.has("parent") ? "call" : "request";
    }

    private static Stream<String> variantsOf(Transition transition, String id, JsonNode step) {
        PublishedVersion version = transition.flow().at(transition.after().version());
        Map<String, Boolean> has = new HashMap<>(Map.of(
                "nested",
                step.has("steps") && version.scopeOf(id) != null,
                "conditional",
                step.at("/branches/0").has("when"),
                "without join",
                step.has("branches") && !step.has("join"),
                "free " + step.path("wait").asText(),
                version.isFreeJoin(id),
                "of a cancellation",
                id.equals(PublishedVersion.CANCEL)));
        List.of("with", "until", "onError", "output", "count", "of", "together", "propagate")
                .forEach(field -> has.put(field, step.has(field)));
        return has.keySet().stream().filter(has::get);
    }

    private static String variant(JsonNode step) {
        for (String field : List.of("forEach", "merge", "topic", "terminate", "error")) {
            if (step.has(field)) {
                return " " + field;
            }
        }
        if (step.has("hit")) {
            return " " + step.path("hit").asText();
        }
        if (step.has("wait") || step.has("match")) {
            return " " + step.path("wait").asText() + step.path("match").asText();
        }
        return step.path("inline").asBoolean() ? " inline" : "";
    }

    static void caught(Course course, Token token, JsonNode caught) {
        String cause = caught.has("every")
                ? "repeat"
                : Stream.of("event", "when", "error", "failed")
                        .filter(caught::has)
                        .findFirst()
                        .orElse("time");
        String side = PublishedVersion.interrupts(caught) ? "" : ", side path";
        String where = token.is(Token.Kind.WAIT)
                ? course.version.type(token.step)
                : token.kind
                        + (token.is(Token.Kind.SCOPE) && course.version.leadsInside(token.step, caught)
                                ? " inside"
                                : "");
        course.totals.count("catch: " + cause + side);
        course.totals.count("catch on " + where + ": " + cause);
    }
}
