package dev.sluice.acceptance.simulation;

import static dev.sluice.acceptance.simulation.Promise.PATHS;

import dev.sluice.internal.state.InstanceBody;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** What passes between a call and its children: the errors that they raise or propagate, and its cancellation. */
final class FamilyCheck {
    /** One visit of a {@code call} step. */
    static final class Call {
        private final Token token;

        /** What its {@code propagate} has been. A child goes by the version that started it. */
        private final Set<Boolean> propagates = new HashSet<>();

        private boolean undoesChildren;
        private int offersOwed;
        private int offersMade;
        private int raisesPassed;

        private Call(Token token) {
            this.token = token;
        }

        void owesOffer() {
            offersOwed++;
        }

        void offered() {
            PATHS.require(++offersMade <= offersOwed, "%s is offered an error a second time", token);
        }

        void raisePassed() {
            PATHS.require(
                    ++raisesPassed <= offersMade || token.hasEnded,
                    "a child of %s goes on before its error is offered",
                    token);
        }

        void requirePropagating(boolean did) {
            PATHS.require(propagates.contains(did), "an error of a child of %s is propagated: %s", token, did);
        }

        void cancelsChild(boolean withUndo) {
            Promise.UNDONE.require(
                    token.hasEnded && withUndo == undoesChildren, "%s cancels a child, with undo: %s", token, withUndo);
        }
    }

    private final Map<String, Call> byTask = new HashMap<>();

    Call callerOf(Snapshot instance) {
        InstanceBody.Parent parent = InstanceBody.of(instance.row()).parent();
        return parent == null ? null : Objects.requireNonNull(byTask.get(parent.callId()));
    }

    Call of(Token call) {
        return byTask.get(call.taskId);
    }

    /** To be called once the tokens know their tasks. */
    void noteCalls(Course course) {
        for (Token token : callsOf(course)) {
            byTask.computeIfAbsent(token.taskId, id -> new Call(token))
                    .propagates
                    .add(course.stepOf(token).path("propagate").asBoolean());
        }
    }

    void withdrawn(Course course) {
        callsOf(course).forEach(token -> of(token).undoesChildren = !course.version.isUnderAnUndo(token.step));
    }

    private static List<Token> callsOf(Course course) {
        return course.those(token ->
                token.is(Token.Kind.WAIT) && course.version.type(token.step).equals("call"));
    }
}
