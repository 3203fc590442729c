package dev.sluice.internal.instance;

import dev.sluice.internal.history.StepEntry;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.state.LeftAttempt;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.state.Within;
import dev.sluice.internal.store.row.Document;
import dev.sluice.internal.store.task.TaskKind;
import java.util.Comparator;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Ends visits that have not come to their own end. */
public final class Interruptions {
    private Interruptions() {}

    /** With all that is inside it. */
    static void interrupt(InstanceEdit edit, OpenVisit open, String cause, @Nullable String catchId) {
        if (open.kind != TaskKind.ENTRY && edit.stepOf(open).action() instanceof Nesting) {
            interruptAll(edit, other -> Within.includes(other.visit.route.within(), open.id), "scope");
        }
        interruptAlone(edit, open, cause, catchId);
    }

    /** Those that are inside a chosen one are to be chosen too. */
    static void interruptAll(InstanceEdit edit, Predicate<OpenVisit> chosen, String cause) {
        edit.visits().allToEnd().stream()
                .filter(open -> chosen.test(open) && (edit.hasEnded() || !open.visit.isLate()))
                .sorted(Comparator.<OpenVisit>comparingInt(open ->
                                -Within.levels(open.visit.route.within()).size())
                        .thenComparing(Visits.OUTER_FIRST))
                .forEach(open -> interruptAlone(edit, open, cause, null));
    }

    private static void interruptAlone(InstanceEdit edit, OpenVisit open, String cause, @Nullable String catchId) {
        if (open.kind != TaskKind.ENTRY && open.standsAtItsStep()) {
            edit.history().add(new StepEntry.Interrupted(open.visit.step, cause, catchId, open.took(edit.now())));
        }
        if (!edit.hasEnded() && edit.flow().canUndo() && edit.deeds().recordInterrupted(open)) {
            open.visit.timers.clear();
            open.visit.subscriptions.clear();
            open.visit.behind = false;
            open.visit.input = null;
            open.visit.inputApart = null;
            edit.walk().pathMoved();
        } else {
            rememberWorker(edit, open);
            edit.visits().end(open);
        }
    }

    /** Leaves a note of a worker's attempt whose task is about to go, so that its answer can be put into history. */
    public static void rememberWorker(InstanceEdit edit, OpenVisit open) {
        if (open.kind == TaskKind.WORKER && open.isOut) {
            LeftAttempt left = new LeftAttempt(
                    Names.digest(Objects.requireNonNull(open.stored).lease().token()),
                    edit.id(),
                    edit.before().startedAt(),
                    edit.flow().key(),
                    open.visit.step,
                    open.visit.failures + 1,
                    open.path());
            edit.unit()
                    .put(new Document(
                            LeftAttempt.key(open.id), 1, edit.now() + LeftAttempt.REMEMBERED_MILLIS, Json.write(left)));
        }
    }
}
