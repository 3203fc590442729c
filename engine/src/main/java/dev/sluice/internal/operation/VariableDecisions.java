package dev.sluice.internal.operation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.internal.decision.Decision;
import dev.sluice.internal.decision.Facts;
import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.flow.Step;
import dev.sluice.internal.history.Input;
import dev.sluice.internal.history.StepEntry;
import dev.sluice.internal.instance.Attempting;
import dev.sluice.internal.instance.Attempts;
import dev.sluice.internal.instance.Frames;
import dev.sluice.internal.instance.InstanceEdit;
import dev.sluice.internal.instance.OpenVisit;
import dev.sluice.internal.instance.Questions;
import dev.sluice.internal.instance.Subscriptions;
import dev.sluice.internal.instance.Timers;
import dev.sluice.internal.instance.VisitParts;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.state.Asked;
import dev.sluice.internal.state.TimerState;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.store.instance.VariableDelta;
import dev.sluice.internal.store.task.TaskKind;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** An operator's change to the variables of an instance. */
public final class VariableDecisions {
    private static final Comparator<JsonNode> BY_VALUE =
            (a, b) -> a.isNumber() && b.isNumber() ? a.decimalValue().compareTo(b.decimalValue()) : a.equals(b) ? 0 : 1;

    /** {@code expected} has the values that the variables must have, as JSON text, and those that must not exist. */
    public record Request(VariableDelta delta, VariableDelta expected, boolean recomputesWaits) {}

    private VariableDecisions() {}

    public static Decision<Boolean> change(Facts facts, String id, Request request) {
        return RepairDecisions.onLive(facts, id, edit -> change(edit, request));
    }

    public static void change(InstanceEdit edit, Request request) {
        if (!request.expected().isEmpty()) {
            check(edit, request.expected());
        }
        edit.changeVariables(null, request.delta());
        if (request.recomputesWaits()) {
            edit.visits()
                    .all()
                    .forEach(open -> open.visit.priority = edit.priorities().orInherited());
            edit.visits().all().stream()
                    .filter(open -> open.kind != TaskKind.ENTRY && !open.visit.isLate())
                    .forEach(open -> recompute(edit, open));
        }
    }

    private static void check(InstanceEdit edit, VariableDelta expected) {

        expected.set().forEach((name, json) -> {
            String actual = edit.variables().text(name);
            if (actual == null
                    || !Json.read(json, JsonNode.class).equals(BY_VALUE, Json.read(actual, JsonNode.class))) {
                throw Rejections.stale("The variable " + Rejections.quote(name) + " has been "
                        + (actual == null ? "removed" : "changed") + " meanwhile");
            }
        });
        for (String name : expected.unset()) {
            if (edit.variables().text(name) != null) {
                throw Rejections.stale("There already is a variable " + Rejections.quote(name));
            }
        }
    }

    public static void recompute(InstanceEdit edit, OpenVisit open) {
        edit.cameIn(new Input.Recomputed(open.path()));
        Visit visit = open.visit;
        Step step = Frames.waitingAt(edit.stepOf(open), visit);
        String inputBefore = VisitParts.inputOf(edit.facts(), open);
        Asked askedBefore = visit.asked;
        List<TimerState> timersBefore = List.copyOf(visit.timers);
        try {
            if (step.action() instanceof Attempting action) {
                Attempts.computeInput(edit, visit, action);
                Questions.ask(edit, visit, action);
            }
            Timers.recompute(edit, visit);
            Subscriptions.recompute(edit, visit, step);
        } catch (ExpressionException e) {
            throw Rejections.badRequest("With these variables, at step " + step.id() + ", " + e.getMessage());
        }
        boolean hasNewKeys = !visit.subscriptions.equals(open.storedSubscriptions);
        if (hasNewKeys
                || !timersBefore.equals(visit.timers)
                || (askedBefore != null && !askedBefore.equals(visit.asked))
                || (visit.inputApart == null && !Objects.equals(inputBefore, visit.input))) {
            edit.history().add(new StepEntry.Recomputed(step.id()), edit.facts().author());
        }
        if (hasNewKeys) {
            edit.inbox().takeKept(open);
        }
    }
}
