package dev.sluice.acceptance.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.acceptance.simulation.Token.Kind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;

/** A visit that has ended under an undo, its own or that of a scope around it, with all as it then was. */
final class Undoable {
    final Token visit;
    final boolean wasInterrupted;
    final boolean hasOwnUndo;

    /** What it was in, innermost first. */
    final List<Token> around;

    /** Its attempt is out. */
    boolean isAwaited;

    boolean inDoubt;

    /** By the count of its {@link UndoCheck}. */
    int recordedAt;

    private final SequencedMap<Token, ObjectNode> variables = new LinkedHashMap<>();

    Undoable(Token visit, boolean wasInterrupted, boolean hasOwnUndo) {
        this.visit = visit;
        this.wasInterrupted = wasInterrupted;
        this.hasOwnUndo = hasOwnUndo;
        this.around = Token.andAround(visit.holder);
        Token.andAround(visit.sees()).forEach(scope -> variables.putFirst(scope, scope.variables.deepCopy()));
    }

    /** Gives its undoing the variables of the scopes that are not around that, and {@code undoing}. */
    void show(Token undoing, String instance) {
        variables.forEach((scope, own) -> {
            if (!undoing.isInside(scope)) {
                undoing.variables.setAll(own);
                undoing.keepsResults |= scope.keepsResults;
            }
        });
        ObjectNode shown = undoing.variables.putObject(UndoCheck.UNDOING);
        shown.put("idempotencyKey", visit.trail.key(instance)).put("inDoubt", inDoubt);
        JsonNode input = visit.isFrame() ? variables.get(visit) : visit.input;
        shown.set("input", input);
        shown.set("result", inDoubt ? shown.nullNode() : visit.outcome);
    }

    /** Whether that {@code undo} step reaches it, as the manual has it. */
    boolean isReachedBy(Token undo, PublishedVersion version) {
        String step = version.successor(visit.step);
        String target = version.step(undo.step).path("of").asText(version.scopeOf(undo.step));
        if (!version.hasUndo(step)
                || (target != null && !version.isOrIsInside(step, target))
                || around.stream().anyMatch(level -> level.is(Kind.UNDOING) && !undo.isInside(level))) {
            return false;
        }
        List<Token> scopes = scopesAround(Token.andAround(undo.holder));
        boolean isOfThisRound = scopes.stream()
                .filter(scope ->
                        !scope.wasOpenedByMigration && version.isOrIsInside(target, version.successor(scope.step)))
                .limit(1)
                .allMatch(around::contains);
        return isOfThisRound
                && version.scopesAround(step).stream()
                        .filter(id -> version.hasUndo(id) && (target == null || version.isOrIsInside(id, target)))
                        .allMatch(id -> scopes.stream()
                                .anyMatch(scope -> id.equals(version.successor(scope.step))
                                        && (scope.wasOpenedByMigration || around.contains(scope))));
    }

    /** An undo stands where the visit did that it takes back, or inside it if that is a scope. */
    private static List<Token> scopesAround(List<Token> levels) {
        List<Token> scopes = new ArrayList<>();
        for (Token level : levels) {
            if (level.is(Kind.UNDOING)) {
                scopes.addAll(scopesAround(
                        level.undoes.variables.reversed().keySet().stream().toList()));
                break;
            }
            if (level.isFrame()) {
                scopes.add(level);
            }
        }
        return scopes;
    }

    @Override
    public String toString() {
        return visit + (isAwaited ? " (awaited)" : inDoubt ? " (in doubt)" : "");
    }
}
