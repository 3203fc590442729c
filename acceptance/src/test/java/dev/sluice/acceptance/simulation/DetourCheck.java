package dev.sluice.acceptance.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.stream.Stream;

/** What a move, a skip and a start at a step do to a {@link Course}, as the manual has it. */
record DetourCheck(Course course) {
    /** Gives the token that the path leaves: its own, or the outermost scope that {@code to} is not in. */
    Token leave(Token token, String to, String cause) {
        Token left = token;
        // A join that is moved takes its branches with it.
        while (left.holder != null
                && to != null
                && !course.version.scopesAround(to).contains(left.holder.step)) {
            Promise.PATHS.require(
                    left.holder.is(Token.Kind.SCOPE)
                            && course.membersOf(left.holder).stream()
                                            .filter(member -> !member.isInBranchOf(token))
                                            .count()
                                    == 1,
                    "%s is moved out of %s, while it stands at %s",
                    course.id,
                    left.holder,
                    course.tokens);
            course.totals.count("moves out of a scope");
            left = left.holder;
        }
        Token outermost = left;
        if (left.is(Token.Kind.JOIN)) {
            course.interrupt(other -> other.isInBranchOf(outermost), "join");
        }
        course.interruptInside(left);
        course.interrupt(other -> other == outermost, cause);
        course.totals.count(cause + " from: " + token.kind);
        course.totals.add("repairs within a branch", left.join == null ? 0 : 1);
        course.totals.add("repairs that closed an incident", token.hasIncident ? 1 : 0);
        return left;
    }

    /** Sends on the path that has left that token or, with null, begins the instance's first. */
    void enter(String to, Token left) {
        String level = left == null ? null : course.version.scopeOf(left.step);
        List<String> steps = Stream.concat(Stream.of(to), course.version.scopesAround(to).stream())
                .takeWhile(step -> !step.equals(level))
                .toList()
                .reversed();
        Token token = left == null
                ? course.startPath(steps.getFirst(), Trail.start(), null, null)
                : course.goTo(steps.getFirst(), left);
        for (String inner : steps.subList(1, steps.size())) {
            Promise.PATHS.require(
                    !course.stepOf(token).has("forEach"), "%s is moved into the loop %s", course.id, token);
            token.kind = Token.Kind.SCOPE;
            token.wasReached = true;
            course.variables.give(token, course.stepOf(token));
            token = course.startPath(inner, token.trail.into(0), token, null);
            course.totals.count("scopes entered at another step");
        }
    }

    void goOnFrom(Token skipped) {
        JsonNode step = course.stepOf(skipped);
        if (step.has("next")) {
            course.goTo(step.path("next").asText(), skipped);
        } else {
            course.totals.count("undos that were skipped");
            course.endPath(skipped);
        }
    }
}
