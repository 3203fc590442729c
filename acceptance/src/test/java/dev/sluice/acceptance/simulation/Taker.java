package dev.sluice.acceptance.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.acceptance.simulation.Token.Kind;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The catch that the manual gives an error or a failure to. With no {@code catchId}, a loop collects it from that item. */
record Taker(Token at, String catchId) {
    enum Trouble {
        ERROR,
        FAILURE,
        /** From a {@code raise} step. */
        SIGNAL
    }

    /** Null if nothing takes it. */
    static Taker find(Course course, Token from, Trouble trouble, String code) {
        String caughtBy = null;
        for (Token token : Token.andAround(from)) {
            Taker taker = at(course, token, caughtBy, trouble, code);
            if (taker != null || token.is(Kind.UNDOING)) {
                return taker;
            }
            caughtBy = token.caughtBy;
        }
        List<Token> flow = course.those(token -> token.is(Kind.FLOW));
        return flow.isEmpty() ? null : at(course, flow.getFirst(), caughtBy, trouble, code);
    }

    private static Taker at(Course course, Token token, String caughtBy, Trouble trouble, String code) {
        for (boolean inside : List.of(true, false)) {
            for (String wanted : List.of(code, "*")) {
                for (Map.Entry<String, JsonNode> each : course.catchesOf(token).entrySet()) {
                    if (course.version.leadsInside(token.step, each.getValue()) == inside
                            && !(inside && each.getKey().equals(caughtBy))
                            && takes(each.getValue(), trouble, wanted)) {
                        return new Taker(token, each.getKey());
                    }
                }
            }
        }
        boolean collects = course.stepOf(token).path("onError").asText().equals("collect");
        return trouble == Trouble.ERROR && token.is(Kind.ITEM) && collects ? new Taker(token, null) : null;
    }

    private static boolean takes(JsonNode caught, Trouble trouble, String code) {
        boolean hasCode = caught.path("error").asText().equals(code);
        return switch (trouble) {
            case ERROR -> hasCode && PublishedVersion.interrupts(caught);
            case FAILURE -> caught.has("failed");
            case SIGNAL -> hasCode && !code.equals("*");
        };
    }

    JsonNode caught(Course course) {
        return course.stepOf(at).path("catch").path(Objects.requireNonNullElse(catchId, ""));
    }
}
