package dev.sluice.internal.instance;

import dev.sluice.Event;
import dev.sluice.SluiceException;
import dev.sluice.internal.decision.Assignment;
import dev.sluice.internal.decision.Outcome;
import dev.sluice.internal.expression.Evaluate;
import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.expression.Scope;
import dev.sluice.internal.expression.Value;
import dev.sluice.internal.flow.Action;
import dev.sluice.internal.flow.Catch;
import dev.sluice.internal.flow.Step;
import dev.sluice.internal.history.RawJson;
import dev.sluice.internal.history.StepEntry;
import dev.sluice.internal.state.Counters;
import dev.sluice.internal.state.Route;
import dev.sluice.internal.state.SentEvent;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.step.call.Calls;
import dev.sluice.internal.store.instance.InstanceStatus;
import dev.sluice.internal.store.instance.VariableDelta;
import dev.sluice.internal.store.row.StoredRow;
import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.task.TaskStatus;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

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
    private int steps;
    private int inlineTasks;
    private long builtChars;

    Walk(InstanceEdit edit) {
        this.edit = edit;
    }

    public OpenVisit goTo(String step, Route from) {
        TaskStatus status = edit.status == InstanceStatus.PAUSED ? TaskStatus.PAUSED : TaskStatus.PENDING;
        OpenVisit entry = edit.visits.add(TaskKind.ENTRY, new Visit(step, edit.now, from.onTo(step)), status);
        entries.add(entry);
        return entry;
    }

    /** Takes up an entry that was stored. */
    public void resume(OpenVisit entry) {
        entry.become(TaskStatus.PENDING, edit.now);
        entries.add(entry);
    }

    public void run() {
        while (!entries.isEmpty() && !edit.isHeld() && hasRoom()) {
            OpenVisit entry = entries.remove();
            if (!entry.ended && entry.visit.incident == null) {
                steps++;
                edit.facts.beginStep(edit.flow.key());
                enterOrOpenIncident(entry);
            }
        }
    }

    Outcome runInline(Assignment assignment) {
        inlineTasks++;
        return edit.facts.outcomeOf(assignment);
    }

    /** Ends a visit that has done its work, and sends its path on. */
    public void finish(OpenVisit open) {
        leave(open);
        goTo(((Action.Sequential) edit.stepOf(open).action()).next(), open.visit.route);
    }

    /** Ends a visit that has done its work. Its path is the caller's to send on. */
    void leave(OpenVisit open) {
        edit.visits.end(open);
        edit.history.add(new StepEntry.Finished(open.visit.step, open.took(edit.now)));
        edit.unit.count(Counters.STEP_FINISHED + open.visit.step, 1);
    }

    void takeCatch(OpenVisit open, Catch taken) {
        if (taken.interrupt()) {
            edit.visits.interrupt(open, "catch", taken.id());
            goTo(taken.next(), open.visit.route);
        } else {
            goTo(taken.next(), open.visit.route.intoSidePath(open.visit.serial++));
        }
    }

    /** Counts data that the unit will write besides its history. */
    public void built(long chars) {
        builtChars += chars;
    }

    boolean hasRoomForData() {
        return builtChars + edit.history.carriedChars() < MOST_CHARS;
    }

    private boolean hasRoom() {
        return steps < MOST_STEPS && inlineTasks < MOST_INLINE_TASKS && hasRoomForData();
    }

    /** Every step computes what can fail before it changes anything, so a failure leaves the path at its entry. */
    private void enterOrOpenIncident(OpenVisit entry) {
        try {
            enter(entry, edit.stepOf(entry));
        } catch (ExpressionException | SluiceException e) {
            edit.incidents.open(entry, e.getMessage());
        }
    }

    private void enter(OpenVisit entry, Step step) throws ExpressionException {
        switch (step.action()) {
            case Action.Set set -> set(entry, set);
            case Action.Choice choice -> choose(entry, choice);
            case Action.Emit emit -> emit(entry, emit);
            case Action.Fork fork -> Joins.fork(edit, entry, fork);
            case Action.Join join -> Joins.arrive(edit, entry, join);
            case Action.End end -> end(entry, end);
            case Action.Attempted attempted -> Attempts.enter(edit, entry, step, attempted);
            case Action.Call call -> Calls.enter(edit, entry, step, call);
            case Action.Timer timer ->
                edit.inbox.takeKept(beginWait(entry, TaskKind.TIMER, prepare(entry, step), TaskStatus.PENDING));
            case Action.Receive receive ->
                edit.inbox.takeKept(beginWait(entry, TaskKind.RECEIVE, prepare(entry, step), TaskStatus.WAITING));
        }
    }

    /** The visit that an entry is to become, with its timers and subscriptions. */
    public Visit prepare(OpenVisit entry, Step step) throws ExpressionException {
        Visit visit = new Visit(step.id(), edit.now, entry.visit.route);
        Timers.arm(edit, visit, step);
        Subscriptions.arm(edit, visit, step);
        return visit;
    }

    public OpenVisit beginWait(OpenVisit entry, TaskKind kind, Visit visit, TaskStatus status) {
        edit.visits.end(entry);
        built((visit.input == null ? 0 : visit.input.length())
                + (long) StoredRow.OVERHEAD_BYTES * visit.subscriptions.size());
        return edit.visits.add(kind, visit, status);
    }

    private void set(OpenVisit entry, Action.Set set) throws ExpressionException {
        Scope scope = edit.scope();
        Map<String, String> values = new LinkedHashMap<>();
        long bytes = 0;
        for (Map.Entry<String, Value> field : set.set().entrySet()) {
            String json = edit.bounds.variable(field.getKey(), field.getValue().evaluate(scope));
            bytes += json.length();
            edit.bounds.total(bytes);
            values.put(field.getKey(), json);
        }
        Set<String> unset = new HashSet<>(set.unset());
        unset.removeAll(values.keySet());
        edit.changeVariables(entry.visit.step, new VariableDelta(values, unset));
        finish(entry);
    }

    private void choose(OpenVisit entry, Action.Choice choice) throws ExpressionException {
        Scope scope = edit.scope();
        for (int index = 0; index < choice.cases().size(); index++) {
            Action.Case candidate = choice.cases().get(index);
            if (Evaluate.condition(candidate.when(), scope)) {
                takeChoice(entry, index, candidate.name(), candidate.next());
                return;
            }
        }
        if (choice.otherwise() == null) {
            String conditions = choice.cases().stream()
                    .map(candidate -> "`" + candidate.when().text() + "`")
                    .collect(Collectors.joining(", "));
            edit.incidents.open(entry, "No case is true and there is no default. The cases are " + conditions);
        } else {
            takeChoice(entry, "default", null, choice.otherwise());
        }
    }

    private void takeChoice(OpenVisit entry, Object which, @Nullable String name, String next) {
        edit.history.add(new StepEntry.ChoiceResolved(entry.visit.step, which, name, next));
        leave(entry);
        goTo(next, entry.visit.route);
    }

    private void emit(OpenVisit entry, Action.Emit emit) throws ExpressionException {
        String key = emit.key() == null ? edit.before.businessKey() : Evaluate.key(emit.key(), edit.scope());
        String data = edit.bounds.eventData(
                emit.data() == null ? Map.of() : emit.data().evaluate(edit.scope()));
        String id = edit.newId();
        edit.emitted.add(new SentEvent(
                id,
                "sluice:" + edit.flow.key(),
                true,
                emit.event(),
                key,
                data,
                Event.of(emit.event()).timeToLive().toMillis(),
                null));
        edit.history.add(new StepEntry.EventEmitted(entry.visit.step, id, emit.event(), key, new RawJson(data)));
        finish(entry);
    }

    private void end(OpenVisit entry, Action.End end) {
        leave(entry);
        if (end.error() != null) {
            edit.end(InstanceStatus.FAILED, end.error());
        } else if (end.terminate()) {
            edit.end(InstanceStatus.COMPLETED, null);
        } else {
            Joins.endPath(edit, entry.visit.route);
        }
    }
}
