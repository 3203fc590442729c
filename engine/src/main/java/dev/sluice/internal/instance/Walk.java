package dev.sluice.internal.instance;

import dev.sluice.SluiceException;
import dev.sluice.internal.decision.Assignment;
import dev.sluice.internal.decision.Outcome;
import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.flow.Action;
import dev.sluice.internal.flow.Catch;
import dev.sluice.internal.flow.Step;
import dev.sluice.internal.history.Input;
import dev.sluice.internal.history.StepEntry;
import dev.sluice.internal.json.NotUnderstood;
import dev.sluice.internal.state.Counters;
import dev.sluice.internal.state.Route;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.store.instance.InstanceStatus;
import dev.sluice.internal.store.row.StoredRow;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.task.TaskStatus;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;

/**
 * Moves an instance's paths from step to step until each waits or ends. A path between steps is an {@code ENTRY} visit:
 * one that is still there when the walk stops is stored, which is all that holding and yielding need.
 */
public final class Walk {
    /** Past any of these a walk yields, so that one unit of work stays small and others get their turn. */
    private static final int MOST_STEPS = 256;

    /** The decision is made again after each slow inline handler, so their cost can grow with the square of this. */
    private static final int MOST_INLINE_TASKS = 32;

    private static final int MOST_CHARS = 1 << 20;

    private final InstanceEdit edit;
    private final Deque<OpenVisit> entries = new ArrayDeque<>();
    private final Deque<OpenVisit> unchecked = new ArrayDeque<>();
    private boolean variablesHaveChanged;
    private boolean pathsHaveMoved;
    private int steps;
    private int inlineTasks;
    private long builtChars;

    Walk(InstanceEdit edit) {
        this.edit = edit;
    }

    public OpenVisit goTo(String step, Route from) {
        TaskStatus status = edit.status() == InstanceStatus.PAUSED ? TaskStatus.PAUSED : TaskStatus.PENDING;
        OpenVisit entry = edit.visits().add(TaskKind.ENTRY, new Visit(step, edit.now(), from.onTo(step)), status);
        entries.add(entry);
        return entry;
    }

    /** Starts one more path in the route's scope. */
    void startPath(String step, Route route) {
        Frames.addPath(edit, route.within());
        goTo(step, route);
    }

    /** Takes up an entry that was stored. */
    public void resume(OpenVisit entry) {
        entry.become(TaskStatus.PENDING, edit.now());
        entries.add(entry);
    }

    public void run() {
        do {
            checkConditions();
            while (!entries.isEmpty() && !edit.isHeld() && hasRoom()) {
                OpenVisit entry = entries.remove();
                if (!entry.ended && entry.visit.incident == null && entry.status() != TaskStatus.WAITING) {
                    steps++;
                    edit.facts().beginStep(edit.flow().key());
                    enter(entry);
                    checkConditions();
                }
            }
        } while (releaseFreeJoin());
    }

    /** Looks again at all that waits for the variables or for other paths, and enters no step. */
    public void reconsider() {
        variablesChanged();
        pathMoved();
        do {
            checkConditions();
        } while (releaseFreeJoin());
    }

    public void variablesChanged() {
        variablesHaveChanged = true;
    }

    public void pathMoved() {
        pathsHaveMoved = true;
    }

    /** Has the visit's conditions checked before the next step. */
    public void watch(OpenVisit open) {
        if (edit.stepOf(open).hasCondition()) {
            unchecked.add(open);
        }
    }

    /** Takes the catches whose conditions have become true. */
    public void checkConditions() {
        while ((variablesHaveChanged || !unchecked.isEmpty()) && !edit.hasEnded()) {
            if (!variablesHaveChanged) {
                ConditionCatches.check(edit, unchecked.remove());
                continue;
            }
            variablesHaveChanged = false;
            if (edit.definition().implied().hasConditions()) {
                unchecked.clear();
                unchecked.addAll(edit.visits().inOrder());
            }
        }
    }

    /** Lets one join that no fork names go on, and gives whether any could. */
    public boolean releaseFreeJoin() {
        boolean mayBeReady = pathsHaveMoved
                && !edit.hasEnded()
                && edit.definition().implied().hasFreeJoins();
        pathsHaveMoved = false;
        return mayBeReady && FreeJoins.releaseOne(edit);
    }

    Outcome runInline(Assignment assignment) {
        inlineTasks++;
        return edit.facts().outcomeOf(assignment);
    }

    /** Ends a visit that has done its work, and sends its path on. Gives the entry that it comes to, if any. */
    public Optional<OpenVisit> finish(OpenVisit open) {
        leave(open);
        String next = ((Action.Sequential) edit.stepOf(open).action()).next();
        if (next.equals(Action.Sequential.NO_NEXT)) {
            Joins.endPath(edit, open.visit.route);
            return Optional.empty();
        }
        return Optional.of(goTo(next, open.visit.route));
    }

    /** Ends a visit that has done its work. Its path is the caller's to send on. */
    void leave(OpenVisit open) {
        edit.visits().end(open);
        edit.history().add(new StepEntry.Finished(open.visit.step, open.took(edit.now())));
        edit.unit().count(Counters.STEP_FINISHED + open.visit.step, 1);
        edit.deeds().recordFinished(open);
    }

    void takeCatch(OpenVisit open, Catch taken) {
        if (taken.inside()) {
            Frames.handleInside(edit, open, taken);
        } else if (taken.interrupt()) {
            Interruptions.interrupt(edit, open, "catch", taken.id());
            goTo(taken.next(), open.visit.route);
        } else {
            startPath(taken.next(), open.visit.route.intoSidePath(open.visit.serial++));
        }
    }

    /** Counts data that the unit will write besides its history. */
    public void built(long chars) {
        builtChars += chars;
    }

    boolean hasRoomForData() {
        return builtChars + edit.history().carriedChars() < MOST_CHARS;
    }

    private boolean hasRoom() {
        return steps < MOST_STEPS && inlineTasks < MOST_INLINE_TASKS && hasRoomForData();
    }

    /** Every step computes what can fail before it changes anything, so a failure leaves the path at its entry. */
    public void enter(OpenVisit entry) {
        Input entered = new Input.Entered(entry.visit.step, entry.path());
        edit.cameIn(entered);
        try {
            ((Behaviour) edit.stepOf(entry).action()).enter(new StepContext(edit, entry));
        } catch (NotUnderstood e) {
            throw e;
        } catch (ExpressionException | SluiceException e) {
            edit.history().takeBack(entered);
            edit.incidents().open(entry, e.getMessage());
        }
    }

    /** The visit that an entry is to become, with its timers and subscriptions. */
    Visit prepare(OpenVisit entry) throws ExpressionException {
        Visit visit = entry.visit.entered(edit.now());
        arm(visit);
        return visit;
    }

    /** Gives the visit exactly the timers and subscriptions that it has in the instance's version. */
    public void arm(Visit visit) throws ExpressionException {
        Step step = Frames.waitingAt(edit.definition().step(visit.step), visit);
        Timers.arm(edit, visit, step);
        Subscriptions.arm(edit, visit, step);
    }

    public OpenVisit beginWait(OpenVisit entry, TaskKind kind, Visit visit) {
        edit.visits().end(entry);
        built((visit.input == null ? 0 : visit.input.length())
                + (long) StoredRow.OVERHEAD_BYTES * visit.subscriptions.size());
        OpenVisit wait = edit.visits().add(kind, visit, Attempts.readyStatus(kind));
        watch(wait);
        return wait;
    }
}
