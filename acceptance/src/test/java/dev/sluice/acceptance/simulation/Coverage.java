package dev.sluice.acceptance.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Counts the steps, catches and events that instances have really been through. */
final class Coverage {
    private Coverage() {}

    static void count(Totals totals, Transition transition) {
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
            if (entry.is("instance.started")) {
                totals.count("instances");
                totals.count("started by: " + origin(transition, entry.data()));
                totals.add(
                        "started at a trigger's own step",
                        entry.data().path("trigger").has("start") ? 1 : 0);
            } else if (entry.is("step.finished") || (entry.is("incident.opened") && type.equals("http"))) {
                totals.count("step: " + type + variant(step));
            } else if (entry.is("error.caught")) {
                totals.count(entry.text("error").equals("failed") ? "catch: failed" : "catch: error");
            } else if ((entry.is("timer.fired") || entry.is("event.received")) && !caught.isMissingNode()) {
                String cause = caught.has("event") ? "event" : caught.has("every") ? "repeat" : "time";
                totals.count("catch: " + cause + (caught.path("interrupt").asBoolean(true) ? "" : ", side path"));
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

    private static String variant(JsonNode step) {
        for (String field : List.of("forEach", "topic", "terminate", "error")) {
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
}
