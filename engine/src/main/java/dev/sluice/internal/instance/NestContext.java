package dev.sluice.internal.instance;

import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.state.Route;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.state.Within;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a {@link Nesting} step can do with one of its visits: a frame, or the visit that holds its frames. */
public final class NestContext {
    private final InstanceEdit edit;
    private final OpenVisit open;

    NestContext(InstanceEdit edit, OpenVisit open) {
        this.edit = edit;
        this.open = open;
    }

    /** Makes the path's entry a frame, and goes to its first step. */
    public void openScope(String firstStep) throws ExpressionException {
        Visit frame = Frames.prepare(edit, open.visit.entered(edit.now()), null, Map.of());
        edit.visits().end(open);
        Frames.begin(edit, frame, firstStep);
    }

    /** Opens a frame that this visit holds. {@code variables} are JSON text. */
    public void openItem(int index, Map<String, String> variables, String firstStep) throws ExpressionException {
        Route route = open.visit.route.into(Within.holder(open.id, open.visit.step, open.visit.route.within()), index);
        Frames.begin(
                edit, Frames.prepare(edit, new Visit(open.visit.step, edit.now(), route), index, variables), firstStep);
    }

    public boolean isFrame() {
        return open.visit.frame != null;
    }

    /** Null unless it is an item's frame. */
    public @Nullable Integer item() {
        return Frames.frameOf(open.visit).item;
    }

    /** The visit that holds this frame. */
    public StepContext holder() {
        if (item() != null) {
            // Not for safety: all items end on this one row, so a decision that waits its turn is spared a commit that
            // cannot hold.
            edit.relyOnWholeInstance();
        }
        return new StepContext(
                edit,
                edit.visits()
                        .get(Objects.requireNonNull(open.visit.route.within()).id()));
    }

    /** As JSON text. */
    public Map<String, String> ownVariables() {
        return edit.locals().of(Objects.requireNonNull(open.visit.sees()));
    }

    /** Ends an item that has done its work. {@code output} is JSON text, for its undo. */
    public void endItem(@Nullable String output) {
        open.outcome = output;
        edit.deeds().recordFinished(open);
        edit.visits().end(open);
    }

    public void interruptItem() {
        Interruptions.interrupt(edit, open, "scope", null);
    }

    public void interruptInside() {
        Frames.interruptInside(edit, open);
    }

    /** Does again what may have opened a frame's incident: arming its catches, or ending it. */
    public void carryOn() throws ExpressionException {
        edit.walk().arm(open.visit);
        edit.inbox().takeKept(open);
        if (!open.ended) {
            Frames.closeIfEmpty(edit, open);
        }
    }

    /** Whether this commit can take more. */
    public boolean hasRoom() {
        return edit.walk().hasRoomForData();
    }
}
