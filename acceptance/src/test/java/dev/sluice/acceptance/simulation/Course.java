package dev.sluice.acceptance.simulation;

import static dev.sluice.acceptance.simulation.Promise.PATHS;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.acceptance.simulation.Token.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Where one instance should stand, as tokens on its published flow, and the moves that the manual gives those. */
final class Course {
    final String id;
    final Totals totals;
    final List<Token> tokens = new ArrayList<>();
    final CourseVariables variables = new CourseVariables();
    final UndoCheck undo;

    /** Those that what has just happened may finish, the latest first. */
    final Deque<Token> due = new ArrayDeque<>();

    /** What this commit should record as interrupted. */
    final List<String> interruptions = new ArrayList<>();

    /** Null unless a call started it. */
    final FamilyCheck.Call caller;

    PublishedVersion version;
    boolean isWithdrawn;
    boolean isCancelled;

    Course(String id, PublishedVersion version, FamilyCheck.Call caller, Ledger ledger, Totals totals) {
        this.id = id;
        this.version = version;
        this.caller = caller;
        this.totals = totals;
        this.undo = new UndoCheck(this, ledger);
    }

    JsonNode stepOf(Token token) {
        return version.step(token.step);
    }

    Token at(long path) {
        for (Token token : tokens) {
            if (token.trail.is(path)) {
                return token;
            }
        }
        throw PATHS.broken("%s has no path %s, but stands at %s", id, path, tokens);
    }

    List<Token> those(Predicate<Token> wanted) {
        return tokens.stream().filter(wanted).toList();
    }

    List<Token> membersOf(Token holder) {
        return those(token -> token.holder == holder && !token.is(Kind.FLOW));
    }

    Token add(Token token) {
        tokens.add(token);
        return token;
    }

    void remove(Token token) {
        tokens.remove(token);
        token.hasEnded = true;
    }

    Token startPath(String step, Trail from, Token holder, String caughtBy) {
        Token entry = add(new Token(Kind.ENTRY, step, from.onTo(step), holder));
        entry.caughtBy = caughtBy;
        return entry;
    }

    Token goTo(String step, Token from) {
        Token entry = startPath(step, from.trail, from.holder, from.caughtBy);
        entry.join = from.join;
        return entry;
    }

    /** Gives the flow's catches a token, or takes it away. */
    void fitFlowCatches() {
        List<Token> present = those(token -> token.is(Kind.FLOW));
        if (!version.content.has("catch")) {
            present.forEach(this::remove);
        } else if (present.isEmpty() && !isWithdrawn) {
            String step = PublishedVersion.FLOW;
            add(new Token(Kind.FLOW, step, Trail.start().onTo(step + version.number), null));
        }
    }

    void open(Token frame) {
        variables.give(frame, stepOf(frame));
        startPath(stepOf(frame).path("start").asText(), frame.trail.into(0), frame, null);
    }

    /** The path of a token that has been removed goes no further. */
    void endPath(Token last) {
        if (last.join == null) {
            closeIfEmpty(last.holder);
        } else if (!last.join.isStored() && hasNoBranchOut(last.join)) {
            release(last.join);
        }
    }

    boolean hasNoBranchOut(Token join) {
        return tokens.stream().noneMatch(token -> token.join == join);
    }

    void release(Token join) {
        if (join.wasReached) {
            due.push(join);
        } else {
            remove(join);
            endPath(join);
        }
    }

    void closeIfEmpty(Token frame) {
        if (frame == null || !membersOf(frame).isEmpty()) {
            return;
        }
        frame.outcome = variables.outputOf(frame, stepOf(frame));
        if (frame.is(Kind.ITEM)) {
            frame.holder.loop.finish(frame);
        } else {
            due.push(frame);
        }
    }

    /** Its catches by id. Those that lead out of a loop are the loop's, and those that lead inside are its items'. */
    Map<String, JsonNode> catchesOf(Token token) {
        JsonNode all = stepOf(token).path("catch");
        if (all.isEmpty() || token.is(Kind.ENTRY) || token.is(Kind.UNDOING)) {
            return Map.of();
        }
        Map<String, JsonNode> own = new TreeMap<>();
        all.forEachEntry((catchId, caught) -> {
            if (!token.is(version.leadsInside(token.step, caught) ? Kind.LOOP : Kind.ITEM)) {
                own.put(catchId, caught);
            }
        });
        return own;
    }

    /** Those that still wait for a time, an event or a condition, if that is their cause. */
    Map<String, JsonNode> waitingCatchesOf(Token token) {
        Map<String, JsonNode> waiting = catchesOf(token);
        if (token.isHandling && !waiting.isEmpty()) {
            waiting.values().removeIf(caught -> version.leadsInside(token.step, caught));
        }
        return waiting;
    }

    void takeCatch(Token token, String catchId) {
        JsonNode caught = stepOf(token).path("catch").path(catchId);
        String next = caught.path("next").asText();
        Coverage.caught(this, token, caught);
        if (version.leadsInside(token.step, caught)) {
            if (PublishedVersion.interrupts(caught)) {
                interruptInside(token);
                token.isHandling = true;
            }
            startPath(next, Trail.besides(token), token.sees(), catchId);
        } else if (PublishedVersion.interrupts(caught)) {
            interruptInside(token);
            interrupt(other -> other == token, "catch" + catchId);
            goTo(next, token);
        } else {
            startPath(next, Trail.besides(token), token.holder, token.caughtBy);
        }
    }

    void interruptInside(Token holder) {
        interrupt(token -> holder.is(Kind.FLOW) ? token != holder : token.isInside(holder), "scope");
    }

    void interrupt(Predicate<Token> chosen, String cause) {
        cut(chosen, cause).forEach(undo::interrupted);
    }

    /** The same where the instance ends, and nothing is put on record. */
    List<Token> cut(Predicate<Token> chosen, String cause) {
        List<Token> ended = those(chosen);
        for (Token token : ended) {
            remove(token);
            if (!EnumSet.of(Kind.ENTRY, Kind.FLOW, Kind.ITEM, Kind.UNDOING).contains(token.kind)) {
                interruptions.add(token.step + " " + cause);
            }
        }
        return ended;
    }
}
