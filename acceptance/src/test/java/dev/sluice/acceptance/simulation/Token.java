package dev.sluice.acceptance.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.internal.json.Json;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** One visit in a {@link Course}. */
final class Token {
    enum Kind {
        /** Before its step, or at one that does not wait. */
        ENTRY,
        WAIT,
        /** A fork's join, from the moment of the fork. */
        JOIN,
        /** The flow's own catches. */
        FLOW,
        SCOPE,
        LOOP,
        ITEM,
        UNDO,
        /** Where the undo of one visit runs. */
        UNDOING
    }

    Kind kind;
    String step;
    Trail trail;

    /** The scope, loop, item, undo step or undoing that it is in. */
    Token holder;

    /** The join that waits for its path. */
    Token join;

    /** The catch, handled inside its holder, that began its path. */
    String caughtBy;

    /** Null until it is stored. */
    String taskId;

    long enteredAt;

    /** Its side paths are numbered from here. */
    int serial;

    int sidePaths;

    /** These two are missing where the checks cannot work them out. */
    JsonNode input = MissingNode.getInstance();

    JsonNode outcome = MissingNode.getInstance();

    final ObjectNode variables = Json.MAPPER.createObjectNode();
    final Set<String> conditionsMet = new HashSet<>();
    boolean keepsResults;
    boolean isHandling;
    boolean wasOpenedByMigration;

    /** A step has been entered inside it or, for a join, a branch has arrived. */
    boolean wasReached;

    /** It has had a business error which, for a call, says that its child has left nothing behind. */
    boolean hasRaised;

    boolean hasIncident;
    boolean hasEnded;
    int item;
    Loop loop;
    Undoable undoes;

    /** Of an undo step: when it began, by the count of its {@link UndoCheck}. */
    int began;

    /** Of an undo step: what it reaches, and may yet have passed with good reason. */
    final Set<Undoable> mayLeave = new HashSet<>();

    Token(Kind kind, String step, Trail trail, Token holder) {
        this.kind = kind;
        this.step = step;
        this.trail = trail;
        this.holder = holder;
    }

    boolean is(Kind wanted) {
        return kind == wanted;
    }

    /** Whether paths run in it. */
    boolean isFrame() {
        return kind == Kind.SCOPE || kind == Kind.ITEM || kind == Kind.UNDOING;
    }

    boolean isStored() {
        return taskId != null;
    }

    /** The innermost token whose variables it sees. */
    Token sees() {
        return isFrame() ? this : holder;
    }

    /** Innermost first. */
    static List<Token> andAround(Token innermost) {
        List<Token> all = new ArrayList<>();
        for (Token each = innermost; each != null; each = each.holder) {
            all.add(each);
        }
        return all;
    }

    boolean isInside(Token other) {
        return holder != null && (holder == other || holder.isInside(other));
    }

    boolean isPartOfAnUndo() {
        return holder != null && (holder.is(Kind.UNDOING) || holder.isPartOfAnUndo());
    }

    boolean isInBranchOf(Token otherJoin) {
        Token around = join != null ? join : holder;
        return around != null && (around == otherJoin || around.isInBranchOf(otherJoin));
    }

    @Override
    public String toString() {
        return kind + " " + step + (kind == Kind.ITEM ? "[" + item + "]" : "")
                + (holder == null ? "" : " in " + holder);
    }
}
