package dev.sluice.internal.instance;

import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.flow.Action;
import dev.sluice.internal.flow.Step;
import dev.sluice.internal.history.Input;
import dev.sluice.internal.history.RawJson;
import dev.sluice.internal.history.StepEntry;
import dev.sluice.internal.state.Route;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.state.Within;
import dev.sluice.internal.store.instance.VariableDelta;
import dev.sluice.internal.store.task.TaskKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Takes a path elsewhere than its flow would, because an operator says so. Each method throws if the path cannot go there. */
public final class Detours {
    private Detours() {}

    /** Interrupts the visit, with the scopes that {@code to} is not in, and sends its path there. {@code variables} are JSON text. */
    public static void move(InstanceEdit edit, OpenVisit open, String to, Map<String, String> variables) {
        DetourRules.Way way = new DetourRules(edit).wayFrom(open, to);
        edit.cameIn(new Input.Diverted(open.path(), to, RawJson.of(variables)));
        edit.history()
                .add(new StepEntry.Moved(open.visit.step, to), edit.facts().author());
        leave(edit, way.left(), "move", variables, null);
        enter(edit, way.steps(), way.left().visit.route, null);
    }

    /** Interrupts the visit, and sends its path on as if it had finished. {@code variables} may hold its result. */
    public static void skip(InstanceEdit edit, OpenVisit open, Map<String, String> variables) {
        Step step = edit.stepOf(open);
        String next = step.action() instanceof Action.Sequential action ? action.next() : Action.Sequential.NO_NEXT;
        boolean isLast = next.equals(Action.Sequential.NO_NEXT);
        Within within = open.visit.route.within();
        if (!isLast) {
            new DetourRules(edit).checkJoins(open, edit.definition().step(next));
        } else if (within == null || !within.isUndoing()) {
            throw Rejections.badRequest("Step " + step.id() + " is of type " + step.type()
                    + " and has no next step to skip to; move the instance instead");
        }
        edit.cameIn(new Input.Skipped(open.path(), RawJson.of(variables)));
        edit.history().add(new StepEntry.Skipped(step.id()), edit.facts().author());
        leave(
                edit,
                open,
                "skip",
                variables,
                step.action() instanceof Action.Producing producing ? producing.result() : null);
        if (isLast) {
            Joins.endPath(edit, open.visit.route);
        } else {
            edit.walk().goTo(next, open.visit.route);
        }
    }

    /** Gives a new instance its first path, and that its entry. It counts as having waited there {@code since} then. */
    public static OpenVisit startAt(InstanceEdit edit, String step, @Nullable Long since) {
        return enter(edit, new DetourRules(edit).wayFromStart(step), Route.START, since);
    }

    private static void leave(
            InstanceEdit edit, OpenVisit open, String cause, Map<String, String> variables, @Nullable String result) {
        if (open.kind == TaskKind.JOIN) {
            Joins.interruptBranches(edit, open.id);
        }
        Interruptions.interrupt(edit, open, cause, null);
        edit.history()
                .signed(
                        edit.facts().author(),
                        () -> edit.locals()
                                .change(
                                        open.visit.step,
                                        open.visit.route.within(),
                                        new VariableDelta(variables, Set.of()),
                                        result));
    }

    /** Opens the scopes that lead to the last of the steps, and goes there. */
    private static OpenVisit enter(InstanceEdit edit, List<Step> steps, Route from, @Nullable Long since) {
        List<OpenVisit> frames = new ArrayList<>();
        Route route = from;
        for (Step scope : steps.subList(0, steps.size() - 1)) {
            Visit frame = prepare(edit, scope, route, Objects.requireNonNullElse(since, edit.now()));
            frames.add(Frames.open(edit, frame));
            route = frame.route.into(Objects.requireNonNull(frame.sees()), 0);
            Frames.addPath(edit, route.within());
        }
        OpenVisit entry = edit.walk().goTo(steps.getLast().id(), route);
        entry.visit.waitedSince = since;
        for (OpenVisit frame : frames) {
            if (!frame.ended) {
                edit.inbox().takeKept(frame);
            }
        }
        return entry;
    }

    private static Visit prepare(InstanceEdit edit, Step scope, Route from, long enteredAt) {
        try {
            return Frames.prepare(edit, new Visit(scope.id(), enteredAt, from.onTo(scope.id())), null, Map.of());
        } catch (ExpressionException e) {
            throw Rejections.badRequest("The scope " + scope.id() + " cannot be entered, as " + e.getMessage());
        }
    }
}
