package dev.sluice.acceptance.simulation;

import static dev.sluice.acceptance.simulation.Promise.PATHS;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.acceptance.simulation.Taker.Trouble;
import dev.sluice.acceptance.simulation.Token.Kind;
import java.util.Objects;

/** Follows the errors and failures of one commit to the catches that they are owed to. */
final class TroubleCheck {
    private final Course course;
    private Token from;
    private Taker taker;
    private boolean mayGoToCaller;

    /** An {@code end} or a {@code raise} whose error has interrupted it. It counts as finished. */
    private Token spent;

    TroubleCheck(Course course) {
        this.course = course;
    }

    void raise(Token token, String code) {
        JsonNode step = course.stepOf(token);
        token.hasRaised |= !step.has("undo")
                || !(code.equals("cancelled") || step.path("propagate").asBoolean());
        find(token, Trouble.ERROR, code);
        mayGoToCaller = taker == null && course.caller != null && !token.isPartOfAnUndo();
    }

    /** Gives whether this instance takes it. */
    boolean signal(Token token, String code) {
        find(token, Trouble.SIGNAL, code);
        if (taker == null && course.caller != null && !(token.is(Kind.ENTRY) && token.isPartOfAnUndo())) {
            course.caller.owesOffer();
        }
        course.totals.add("raised errors that a caller took", taker != null && token.is(Kind.WAIT) ? 1 : 0);
        return taker != null;
    }

    void fail(Token token, Transition.Entry failure) {
        course.undo.failed(token);
        if (failure.data().path("attempt").asInt()
                >= course.stepOf(token).at("/retry/attempts").asInt(3)) {
            find(token, Trouble.FAILURE, "");
        }
    }

    /** The scope in which the catch's {@code result} is to be seen. */
    Token leadTo() {
        return course.version.leadsInside(taker.at().step, taker.caught(course))
                ? taker.at().sees()
                : taker.at().holder;
    }

    void take(Transition.Entry caught) {
        PATHS.require(
                taker != null
                        && (caught.data().has("at")
                                ? caught.text("at").equals(taker.at().step)
                                        && Objects.equals(
                                                caught.data().path("catch").textValue(), taker.catchId())
                                : taker.at() == from),
                "%s records %s for %s, whose trouble belongs to %s",
                course.id,
                caught,
                from,
                taker);
        if (from.is(Kind.ENTRY) && PublishedVersion.interrupts(taker.caught(course))) {
            spent = from;
            course.remove(from);
        }
        if (taker.catchId() == null) {
            taker.at().holder.loop.collectError(taker.at(), caught.text("error"));
        } else {
            course.takeCatch(taker.at(), taker.catchId());
        }
        taker = null;
    }

    boolean hasEnded(Token token) {
        return token == spent;
    }

    void propagate() {
        PATHS.require(mayGoToCaller, "%s propagates the error of %s", course.id, from);
        course.caller.requirePropagating(true);
        mayGoToCaller = false;
    }

    void endInIncident() {
        if (mayGoToCaller) {
            course.caller.requirePropagating(false);
        }
        mayGoToCaller = false;
    }

    void requireTaken() {
        PATHS.require(taker == null, "the trouble at %s of %s does not come to %s", from, course.id, taker);
    }

    private void find(Token token, Trouble trouble, String code) {
        from = token;
        taker = Taker.find(course, token, trouble, code);
    }
}
