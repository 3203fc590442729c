package dev.sluice.acceptance.simulation;

import static dev.sluice.acceptance.simulation.Promise.UNDONE;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.acceptance.simulation.Token.Kind;
import dev.sluice.internal.json.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/** What one instance should have on record, by its flow and the {@link Ledger}, and what its {@code undo} steps owe that. */
final class UndoCheck {
    static final String UNDOING = "undoing";

    /** Earliest first, without those that are being undone. */
    final SortedSet<Undoable> record = new TreeSet<>(Comparator.comparingInt(deed -> deed.recordedAt));

    final List<Undoable> awaited = new ArrayList<>();

    private final Course course;
    private final Ledger ledger;

    /** Those that history has yet to speak of. */
    private final List<Undoable> justEnded = new ArrayList<>();

    private int count;

    UndoCheck(Course course, Ledger ledger) {
        this.course = course;
        this.ledger = ledger;
    }

    void failed(Token token) {
        Optional.ofNullable(ledger.of(token)).ifPresent(Ledger.Work::noteFailure);
    }

    void finished(Token token) {
        if (token.is(Kind.UNDO)) {
            UNDONE.require(
                    owedBy(token).isEmpty() && !waitsForAnother(token),
                    "%s of %s passes over %s, or what another is undoing",
                    token,
                    course.id,
                    owedBy(token));
        } else if (hasOwnUndo(token)) {
            justEnded.add(new Undoable(token, false, true));
        }
        UNDONE.require(
                !course.stepOf(token).has("handler") || token.isStored() || !course.version.isUnderAnUndo(token.step),
                "%s of %s has run inline",
                token,
                course.id);
    }

    void interrupted(Token token) {
        if (token.is(Kind.UNDOING)) {
            course.those(other -> other.is(Kind.UNDO) && other.isPartOfAnUndo())
                    .forEach(other -> other.mayLeave.add(token.undoes));
            record.add(token.undoes);
            course.totals.count("undos that were cut off");
        } else if (!token.is(Kind.ENTRY) && course.version.isUnderAnUndo(token.step)) {
            justEnded.add(new Undoable(token, true, hasOwnUndo(token)));
        }
    }

    /** Takes a {@code step.undoable} or an {@code undo.awaiting}. */
    void recorded(Transition.Entry entry) {
        Undoable deed = justEnded.stream()
                .filter(ended -> ended.visit.trail.hasKey(course.id, entry.text("idempotencyKey")))
                .findFirst()
                .orElseThrow(
                        () -> UNDONE.broken("%s records %s, though only %s have ended", course.id, entry, justEnded));
        justEnded.remove(deed);
        if (deed.hasOwnUndo && deed.recordedAt == 0) {
            deed.recordedAt = ++count;
        }
        if (entry.is("undo.awaiting")) {
            deed.isAwaited = true;
            awaited.add(deed);
        } else {
            deed.inDoubt = entry.data().path("inDoubt").asBoolean();
            checkDoubt(deed);
        }
        if (deed.hasOwnUndo) {
            record.add(deed);
        }
    }

    void answered(long path, Transition.Entry answer) {
        Undoable deed = awaited.stream()
                .filter(late -> late.visit.trail.is(path))
                .min(Comparator.comparing(late -> ledger.isStillStored(late.visit)))
                .orElseThrow();
        awaited.remove(deed);
        record.removeIf(other -> other == deed);
        deed.isAwaited = false;
        justEnded.add(deed);
        if (answer.data().has("result")) {
            deed.visit.outcome = Json.read(answer.text("result"), JsonNode.class);
        }
        course.totals.count("awaited attempts that "
                + (answer.data().has("result")
                        ? "succeeded"
                        : answer.data().path("mayHaveActed").asBoolean() ? "stayed in doubt" : "did nothing"));
    }

    /** What has ended, and is still not on record, must have done nothing. */
    void requireRecorded() {
        for (Undoable deed : justEnded) {
            Token visit = deed.visit;
            JsonNode step = course.stepOf(visit);
            boolean hasActed = !deed.wasInterrupted
                    || (visit.isFrame() && (visit.wasReached || visit.isStored()))
                    || (step.has("flow") && visit.isStored() && (step.has("forEach") || !visit.hasRaised));
            UNDONE.require(!deed.hasOwnUndo || !hasActed, "%s of %s is not on record", deed, course.id);
            Optional.ofNullable(ledger.of(visit)).ifPresent(work -> work.leaveAlone(deed.hasOwnUndo));
            course.totals.add(
                    "interrupted attempts with nothing to undo", deed.hasOwnUndo && ledger.of(visit) != null ? 1 : 0);
        }
        justEnded.clear();
    }

    void enter(Token undo) {
        undo.kind = Kind.UNDO;
        undo.began = ++count;
        course.totals.add("undo steps that waited for another", waitsForAnother(undo) ? 1 : 0);
    }

    void started(Transition.Entry entry) {
        requireRecorded();
        for (Token undo : inTurn()) {
            for (Undoable deed : record.reversed()) {
                if (deed.visit.trail.hasKey(course.id, entry.text("idempotencyKey")) && mayBegin(undo, deed)) {
                    begin(undo, deed, entry);
                    return;
                }
            }
        }
        throw UNDONE.broken(
                "%s records %s out of turn; it has %s on record, and stands at %s",
                course.id, entry, record, course.tokens);
    }

    void undone(Transition.Entry entry) {
        Token undoing = course.due.poll();
        UNDONE.require(
                undoing != null
                        && undoing.is(Kind.UNDOING)
                        && undoing.undoes.visit.trail.hasKey(course.id, entry.text("idempotencyKey")),
                "%s records %s, while it stands at %s",
                course.id,
                entry,
                course.tokens);
        course.remove(undoing);
        course.due.push(undoing.holder);
        course.totals.count("undone: " + (undoing.undoes.visit.isFrame() ? undoing.undoes.visit.kind : "step")
                + (undoing.undoes.inDoubt ? " in doubt" : ""));
    }

    /** An attempt's answer can let several go on. */
    Stream<Token> stepsThatAreDone(String step) {
        requireRecorded();
        return inTurn().stream()
                .filter(undo -> undo.step.equals(step)
                        && course.membersOf(undo).isEmpty()
                        && owedBy(undo).isEmpty()
                        && !waitsForAnother(undo));
    }

    /** A step that is under way need not turn back for what it comes to reach only now. */
    void willMigrate() {
        for (Token undo : inTurn()) {
            notYetUndone()
                    .filter(deed -> !deed.isReachedBy(undo, course.version))
                    .forEach(undo.mayLeave::add);
        }
    }

    void migrated() {
        notYetUndone()
                .forEach(deed -> UNDONE.require(
                        course.version.hasUndo(course.version.successor(deed.visit.step)),
                        "%s has moved to a version that does not undo %s",
                        course.id,
                        deed));
        course.totals.add("migrations with something on record", record.isEmpty() ? 0 : 1);
    }

    /** For when no chore is left. */
    void requireBusy(Token undo) {
        List<Undoable> owed = owedBy(undo);
        UNDONE.require(
                !course.membersOf(undo).isEmpty()
                        || owed.stream().anyMatch(this::mustWait)
                        || (!undo.isPartOfAnUndo()
                                && inHandOfOthers(undo).findAny().isPresent()),
                "%s of %s stands still, and owes %s",
                undo,
                course.id,
                owed);
    }

    private void begin(Token undo, Undoable deed, Transition.Entry entry) {
        String with = course.version
                .step(course.version.successor(deed.visit.step))
                .path("undo")
                .asText();
        UNDONE.require(
                entry.text("with").equals(with) && entry.data().path("inDoubt").asBoolean() == deed.inDoubt,
                "%s does not fit %s",
                entry,
                deed);
        course.totals.add("undos side by side", course.membersOf(undo).size());
        course.totals.add(
                "undos that went before an earlier visit's", owedBy(undo).size() > 1 ? 1 : 0);
        course.totals.add("undos by a scope", course.version.step(with).has("steps") ? 1 : 0);
        course.totals.add("undos within an undo", undo.isPartOfAnUndo() ? 1 : 0);
        record.remove(deed);
        Token undoing = course.add(new Token(Kind.UNDOING, undo.step, deed.visit.trail.into(-1), undo));
        undoing.undoes = deed;
        deed.show(undoing, course.id);
        course.startPath(with, undoing.trail.into(0), undoing, null);
    }

    private boolean mayBegin(Token undo, Undoable deed) {
        return deed.recordedAt < undo.began
                && deed.isReachedBy(undo, course.version)
                && !mustWait(deed)
                && !waitsForAnother(undo)
                && (course.stepOf(undo).path("together").asBoolean()
                        || (course.membersOf(undo).isEmpty()
                                && owedBy(undo).stream().noneMatch(other -> other.recordedAt > deed.recordedAt)));
    }

    private List<Undoable> owedBy(Token undo) {
        return record.stream()
                .filter(deed -> deed.recordedAt < undo.began
                        && !undo.mayLeave.contains(deed)
                        && deed.isReachedBy(undo, course.version))
                .toList();
    }

    private boolean waitsForAnother(Token undo) {
        return !undo.isPartOfAnUndo()
                && inHandOfOthers(undo).anyMatch(deed -> deed.recordedAt < undo.began && !undo.mayLeave.contains(deed));
    }

    private Stream<Undoable> inHandOfOthers(Token undo) {
        return course.tokens.stream()
                .filter(other -> other.is(Kind.UNDOING) && !other.isInside(undo))
                .map(other -> other.undoes)
                .filter(deed -> deed.isReachedBy(undo, course.version));
    }

    private Stream<Undoable> notYetUndone() {
        return Stream.concat(
                record.stream(),
                course.those(token -> token.is(Kind.UNDOING)).stream().map(token -> token.undoes));
    }

    private boolean mustWait(Undoable deed) {
        return deed.isAwaited || awaited.stream().anyMatch(late -> late.around.contains(deed.visit));
    }

    /** History does not say which of several begins an undo: it is the one that has just moved, or else the outermost and oldest. */
    private List<Token> inTurn() {
        return course.tokens.stream()
                .filter(token -> token.is(Kind.UNDO))
                .sorted(Comparator.<Token, Boolean>comparing(token -> token != course.due.peek())
                        .thenComparingInt(token -> Token.andAround(token).size())
                        .thenComparingLong(token -> token.enteredAt)
                        .thenComparingLong(token -> token.trail.number()))
                .toList();
    }

    private void checkDoubt(Undoable deed) {
        Token visit = deed.visit;
        Ledger.Work work = ledger.of(visit);
        boolean isRight;
        if (work == null) {
            boolean canBeHalfDone = visit.isFrame()
                    || (visit.isStored()
                            && !course.stepOf(visit).has("event")
                            && !course.version.type(visit.step).equals("timer"));
            isRight = deed.wasInterrupted ? deed.inDoubt && canBeHalfDone : !deed.inDoubt;
        } else {
            isRight = deed.inDoubt
                    ? deed.wasInterrupted && visit.outcome.isMissingNode() && work.mayBeInDoubt()
                    : work.hasGiven(visit.outcome);
            work.leaveAlone(false);
        }
        UNDONE.require(
                deed.hasOwnUndo && isRight, "%s puts %s on record, with the result %s", course.id, deed, visit.outcome);
    }

    private boolean hasOwnUndo(Token token) {
        return course.version.hasUndo(token.step) && !token.is(Kind.LOOP);
    }
}
