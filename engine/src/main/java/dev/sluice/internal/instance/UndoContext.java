package dev.sluice.internal.instance;

import dev.sluice.internal.flow.Action;
import dev.sluice.internal.flow.Step;
import dev.sluice.internal.history.StepEntry;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.json.Unparsed;
import dev.sluice.internal.state.Deed;
import dev.sluice.internal.state.Frame;
import dev.sluice.internal.state.Route;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.state.Within;
import dev.sluice.internal.store.task.TaskKind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What an {@code undo} step can do with one of its visits: the step's own, or the frame in which one deed is undone. */
public final class UndoContext {
    private static final int PAGE = 64;

    /** Some deeds, latest first. Any others have numbers below {@code moreBelow}, which is null if there are none. */
    public record Found(List<Deed> deeds, @Nullable Long moreBelow) {}

    private final InstanceEdit edit;
    private final OpenVisit open;

    UndoContext(InstanceEdit edit, OpenVisit open) {
        this.edit = edit;
        this.open = open;
    }

    /** All that is on record so far has a lower number. */
    public long nextNumber() {
        return edit.deeds().nextNumber();
    }

    /** Looks at one page of the deeds below a number, for those that the step takes back. */
    public Found find(@Nullable String of, long below) {
        if (!edit.flow().canUndo()) {
            return new Found(List.of(), null);
        }
        edit.relyOnWholeInstance();
        UndoReach reach = new UndoReach(edit, open, of);
        Documents.Page page = edit.documents()
                .page(Deed.list(edit.id()), Deed.key(edit.id(), below).id(), PAGE);
        List<Deed> deeds = page.documents().stream().map(Deed::of).toList();
        boolean isLast = page.more() == null || deeds.stream().anyMatch(reach::endsBefore);
        return new Found(
                deeds.stream().filter(reach::covers).toList(),
                isLast ? null : Deed.numberOf(Objects.requireNonNull(page.more())));
    }

    /** The step whose attempt must end before the deed can be undone: its own or, for a scope, one inside it. */
    public Optional<String> awaitedFor(Deed deed) {
        if (!deed.isScope()) {
            return deed.isOut() ? Optional.of(stepOf(deed).id()) : Optional.empty();
        }
        String frame = Objects.requireNonNull(deed.within()).id();
        return edit.visits().inOrder().stream()
                .filter(other -> other.visit.isLate() && Within.includes(other.visit.route.within(), frame))
                .map(late -> late.visit.step)
                .findFirst();
    }

    /** The visits of the other {@code undo} steps that the instance is at. */
    public List<StepContext> others() {
        return edit.visits().inOrder().stream()
                .filter(other -> other.kind == TaskKind.STEP
                        && !other.id.equals(open.id)
                        && edit.stepOf(other).action() instanceof Action.Undo)
                .map(other -> new StepContext(edit, other))
                .toList();
    }

    /** A step that this one would take back, if another were not at it. One that is part of an undo waits for no other. */
    public Optional<String> undoneByAnother(@Nullable String of) {
        if (open.visit.route.isUndoing()) {
            return Optional.empty();
        }
        UndoReach reach = new UndoReach(edit, open, of);
        return edit.visits().inOrder().stream()
                .filter(other -> !Within.includes(other.visit.route.within(), open.id))
                .flatMap(
                        other -> Stream.ofNullable(other.visit.frame).flatMap(frame -> Stream.ofNullable(frame.undoes)))
                .filter(reach::covers)
                .map(deed -> stepOf(deed).id())
                .findFirst();
    }

    /** Takes the deed off the record, and runs its undo in a frame that this visit holds. */
    public void begin(Deed deed) {
        Deed.Data data = edit.deeds().dataOf(deed);
        Within holder = Within.holder(open.id, open.visit.step, open.visit.route.within());
        // A scope that is still live is seen as it is now, and one that has ended as it was.
        List<Deed.Variables> gone = data.scopes().stream()
                .filter(scope -> !Within.includes(holder, scope.id()))
                .toList();
        Map<String, String> variables = new HashMap<>();
        gone.forEach(scope -> variables.putAll(edit.deeds().valuesOf(scope)));
        variables.put(Deed.UNDOING, undoing(deed, data));
        // The path goes by the deed alone, so an undo that is cut off and begun again has the same idempotency key.
        Visit visit =
                new Visit(open.visit.step, edit.now(), Route.of(deed.trail()).into(holder, -1));
        Frame frame = new Frame();
        frame.undoes = deed;
        frame.inside = new Within(
                edit.visits().newId(TaskKind.SCOPE),
                visit.step,
                nextNumber(),
                true,
                gone.stream().anyMatch(Deed.Variables::keepsResults),
                true,
                holder);
        visit.frame = frame;
        edit.locals().hold(visit, variables);
        edit.documents().delete(Deed.key(edit.id(), deed.number()));
        Step undone = stepOf(deed);
        String with = Objects.requireNonNull(undone.undo());
        edit.history()
                .add(new StepEntry.UndoStarted(undone.id(), with, deed.idempotencyKey(edit.id()), deed.inDoubt()));
        Frames.begin(edit, visit, with);
    }

    /** Ends this frame, whose deed has been undone. */
    public void finishUndoing() {
        Deed deed = Objects.requireNonNull(Frames.frameOf(open.visit).undoes);
        Step undone = stepOf(deed);
        edit.deeds().dropData(deed);
        edit.history()
                .add(new StepEntry.Undone(
                        undone.id(),
                        Objects.requireNonNull(undone.undo()),
                        deed.idempotencyKey(edit.id()),
                        deed.inDoubt()));
        edit.visits().end(open);
    }

    private Step stepOf(Deed deed) {
        return UndoReach.stepOf(edit, deed.step(), deed.version()).orElseThrow();
    }

    private String undoing(Deed deed, Deed.Data data) {
        return Json.write(Unparsed.values(Map.of(
                "input", Objects.requireNonNullElse(data.input(), "null"),
                "result", Objects.requireNonNullElse(data.result(), "null"),
                "idempotencyKey", Json.write(deed.idempotencyKey(edit.id())),
                "inDoubt", Json.write(deed.inDoubt()))));
    }
}
