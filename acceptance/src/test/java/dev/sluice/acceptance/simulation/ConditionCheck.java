package dev.sluice.acceptance.simulation;

import static dev.sluice.acceptance.simulation.Promise.CONDITIONS;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A condition is taken when it turns true, outer ones first, and before any further step is entered. */
final class ConditionCheck {
    private ConditionCheck() {}

    static void taken(Course course, Token token, String catchId) {
        CONDITIONS.require(
                pendingAt(course, token).contains(catchId),
                "%s takes %s at %s, which has not turned true",
                course.id,
                catchId,
                token);
        for (Token outer :
                course.those(other -> token.isInside(other) || (other.is(Token.Kind.FLOW) && other != token))) {
            CONDITIONS.require(
                    pendingAt(course, outer).isEmpty(),
                    "%s takes a condition at %s before that of %s",
                    course.id,
                    token,
                    outer);
        }
        token.conditionsMet.add(catchId);
    }

    static void requireNonePending(Course course) {
        for (Token token : course.tokens) {
            List<String> pending = pendingAt(course, token);
            CONDITIONS.require(pending.isEmpty(), "%s passes over %s at %s", course.id, pending, token);
        }
    }

    private static List<String> pendingAt(Course course, Token token) {
        List<String> pending = new ArrayList<>();
        for (Map.Entry<String, JsonNode> each : course.waitingCatchesOf(token).entrySet()) {
            JsonNode when = each.getValue().get("when");
            if (when == null) {
                continue;
            }
            if (!course.variables.isTrue(when, token.sees())) {
                token.conditionsMet.remove(each.getKey());
            } else if (PublishedVersion.interrupts(each.getValue()) || !token.conditionsMet.contains(each.getKey())) {
                pending.add(each.getKey());
            }
        }
        return pending;
    }
}
