package dev.sluice.acceptance.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/** Counts the steps, catches and events that instances have really been through. */
final class Coverage {
    private Coverage() {}

    static void count(Totals totals, Transition transition) {
        for (Transition.Entry entry : transition.history()) {
            totals.count("event: " + entry.type());
            JsonNode step = transition.step(entry.step());
            String type = step.path("type").asText();
            JsonNode caught = step.path("catch").path(entry.text("catch"));
            if (entry.is("instance.started")) {
                totals.count("instances");
                totals.count("started by: " + origin(entry.data()));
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

    private static String origin(JsonNode start) {
        if (start.has("trigger")) {
            return start.path("trigger").has("tick") ? "cron" : "event";
        }
        return start.has("parent") ? "call" : "request";
    }

    private static String variant(JsonNode step) {
        for (String field : List.of("forEach", "topic", "terminate", "error")) {
            if (step.has(field)) {
                return " " + field;
            }
        }
        if (step.has("wait") || step.has("match")) {
            return " " + step.path("wait").asText() + step.path("match").asText();
        }
        return step.path("inline").asBoolean() ? " inline" : "";
    }
}
