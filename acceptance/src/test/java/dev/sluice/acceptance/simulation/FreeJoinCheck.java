package dev.sluice.acceptance.simulation;

import static dev.sluice.acceptance.simulation.Promise.JOINS;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.acceptance.simulation.Token.Kind;
import java.util.List;
import java.util.stream.Stream;

/** One join that no fork names, in one scope. It goes on when enough paths have come, or all that can, and no later. */
record FreeJoinCheck(Course course, Token holder, String join) {
    /** Gives the path that goes on for all. */
    static Token met(Course course, List<Token> paths) {
        Token heir =
                paths.stream().filter(path -> path.join != null).findFirst().orElse(paths.getFirst());
        FreeJoinCheck place = new FreeJoinCheck(course, heir.holder, heir.step);
        boolean areAll =
                place.takesWhatCanCome() && paths.size() == place.waiting().size() && !place.canAnotherCome();
        JOINS.require(
                place.waiting().containsAll(paths) && (paths.size() == place.enough() || areAll),
                "%s goes on for %s, while it stands at %s",
                course.id,
                paths,
                course.tokens);
        for (Token other : paths) {
            if (other != heir) {
                course.remove(other);
                course.endPath(other);
            }
        }
        return heir;
    }

    static void requireNoneReady(Course course, Snapshot stored) {
        for (Token token : course.those(token -> isWaiting(course, token))) {
            FreeJoinCheck place = new FreeJoinCheck(course, token.holder, token.step);
            JOINS.require(place.waiting().size() < place.enough(), "%s has enough paths at %s", course.id, token);
            if (!place.canAnotherCome() && place.othersThatLeadHere().findAny().isEmpty()) {
                JOINS.require(
                        !place.takesWhatCanCome()
                                && place.waiting().stream()
                                        .anyMatch(
                                                path -> stored.stay(path.taskId).visit().incident != null),
                        "%s waits at %s for what cannot come",
                        course.id,
                        token);
                course.totals.count("commits at a join that can never go on");
            }
        }
    }

    private static boolean isWaiting(Course course, Token token) {
        return token.is(Kind.WAIT) && course.version.isFreeJoin(token.step);
    }

    private List<Token> waiting() {
        return course.those(token -> token.is(Kind.WAIT) && token.holder == holder && token.step.equals(join));
    }

    private boolean takesWhatCanCome() {
        return course.version.step(join).path("wait").asText().equals("possible");
    }

    private long enough() {
        return course.version
                .step(join)
                .path("count")
                .asLong(takesWhatCanCome() ? Long.MAX_VALUE : course.version.countWaysTo(join));
    }

    /** Of two joins that lead to each other, one must go first. */
    private boolean canAnotherCome() {
        return othersThatLeadHere().anyMatch(other -> !course.version.canReach(join, other.step))
                || course.membersOf(holder).stream()
                        .filter(token -> !isWaiting(course, token))
                        .flatMap(this::waysFrom)
                        .anyMatch(next -> course.version.canReach(next, join));
    }

    private Stream<Token> othersThatLeadHere() {
        return course.membersOf(holder).stream()
                .filter(token -> isWaiting(course, token)
                        && !token.step.equals(join)
                        && course.version.canReach(token.step, join));
    }

    private Stream<String> waysFrom(Token token) {
        Stream<JsonNode> catches = course.catchesOf(token).values().stream();
        return token.is(Kind.ENTRY)
                ? Stream.of(token.step)
                : Stream.concat(
                        course.version.waysOn(token.step).stream(),
                        catches.map(caught -> caught.path("next").asText()));
    }
}
