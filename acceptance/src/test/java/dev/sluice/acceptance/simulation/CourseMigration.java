package dev.sluice.acceptance.simulation;

import static dev.sluice.acceptance.simulation.Promise.PATHS;

import com.fasterxml.jackson.databind.node.MissingNode;
import dev.sluice.acceptance.simulation.Token.Kind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Moves a {@link Course} to another version: scopes that its steps have left go, and those that have come around them open. */
record CourseMigration(Course course, PublishedVersion from, PublishedVersion to) {
    void run() {
        course.undo.willMigrate();
        course.version = to;
        for (Token token : course.tokens) {
            String successor = to.successor(token.step);
            PATHS.require(
                    successor == null
                            ? token.is(Kind.SCOPE)
                            : to.type(successor).equals(from.type(token.step)),
                    "%s has moved to version %s, which lacks its step %s",
                    course.id,
                    to.number,
                    token.step);
            token.step = Objects.requireNonNullElse(successor, token.step);
            token.input = MissingNode.getInstance();
            course.totals.add("migrations at: " + token.kind, 1);
        }
        dissolveScopesIn(null);
        openScopesIn(null);
        course.fitFlowCatches();
        if (from.content.has("catch") != to.content.has("catch")) {
            course.totals.count(
                    to.content.has("catch")
                            ? "migrations that gave the flow catches"
                            : "migrations that took the flow's catches");
        }
        course.undo.migrated();
    }

    private void dissolveScopesIn(Token holder) {
        for (Token frame : course.membersOf(holder)) {
            dissolveScopesIn(frame);
            List<Token> members = course.membersOf(frame);
            if (frame.is(Kind.SCOPE)
                    && members.stream().noneMatch(member -> to.isOrIsInside(member.step, frame.step))) {
                PATHS.require(
                        frame.variables.isEmpty()
                                && !from.hasUndo(from.successor(frame.step))
                                && members.stream()
                                                .filter(member -> member.join == null)
                                                .count()
                                        == 1,
                        "%s loses the variables or the undo of %s, or makes several paths of it",
                        course.id,
                        frame);
                for (Token member : members) {
                    member.holder = holder;
                    member.join = member.join == null ? frame.join : member.join;
                    member.caughtBy = frame.caughtBy;
                }
                course.remove(frame);
                course.totals.count("scopes that a migration dissolved");
            }
        }
    }

    private void openScopesIn(Token holder) {
        if (holder == null || holder.is(Kind.SCOPE) || holder.is(Kind.ITEM)) {
            String level = holder == null ? null : holder.step;
            Map<String, List<Token>> entering = new LinkedHashMap<>();
            for (Token member : course.membersOf(holder)) {
                List<String> scopes = to.scopesAround(member.step);
                int depth = level == null ? scopes.size() : scopes.indexOf(level);
                PATHS.require(depth >= 0, "%s keeps %s in a scope that its step has left", course.id, member);
                if (depth > 0) {
                    entering.computeIfAbsent(scopes.get(depth - 1), scope -> new ArrayList<>())
                            .add(member);
                }
            }
            entering.forEach((scope, members) -> open(scope, holder, members));
        }
        for (Token member : course.membersOf(holder)) {
            if (member.is(Kind.SCOPE) || member.is(Kind.ITEM)) {
                course.variables.give(member, course.stepOf(member));
            }
            openScopesIn(member);
        }
    }

    private void open(String scope, Token holder, List<Token> members) {
        List<Token> paths = members.stream()
                .filter(member -> !members.contains(member.join))
                .toList();
        List<Token> ofForks = paths.stream().filter(path -> path.join != null).toList();
        PATHS.require(
                ofForks.size() <= 1 && !to.step(scope).has("forEach") && !to.hasUndo(scope),
                "%s puts %s into the scope %s",
                course.id,
                paths,
                scope);
        Trail trail =
                Trail.anyOf(paths.stream().map(path -> path.trail)).onTo(PublishedVersion.FLOW + to.number + scope);
        Token frame = course.add(new Token(Kind.SCOPE, scope, trail, holder));
        Token heir = (ofForks.isEmpty() ? paths : ofForks).getFirst();
        frame.join = heir.join;
        frame.caughtBy = heir.caughtBy;
        frame.wasOpenedByMigration = true;
        frame.wasReached = members.stream().anyMatch(member -> !member.is(Kind.ENTRY));
        paths.forEach(path -> path.join = null);
        for (Token member : members) {
            member.holder = frame;
            member.caughtBy = null;
        }
        course.totals.count("scopes that a migration opened");
    }
}
