package dev.sluice.internal.step.raise;

import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.flow.Action;
import dev.sluice.internal.flow.Catch;
import dev.sluice.internal.format.document.Place;
import dev.sluice.internal.format.field.Fields;
import dev.sluice.internal.history.StepEntry;
import dev.sluice.internal.instance.StepContext;
import dev.sluice.internal.instance.Waiting;
import dev.sluice.internal.state.InstanceBody;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.step.StepType;
import dev.sluice.internal.store.task.TaskKind;
import java.util.List;
import java.util.Set;

/** Offers an error to the scopes around it and then to the instances that called it, and goes on unless one interrupts it. */
public record RaiseStep(String error, String next) implements Waiting, Action.Raise, Action.Idle {
    private static final String SCHEMA = """
        {
          "description": "Offers an error to the scopes around it and to the calling instances, and goes on unless a catch interrupts it.",
          "x-since": "0.2.0",
          "properties": {
            "error": {"$ref": "#/$defs/name", "description": "The code."},
            "next": {"$ref": "#/$defs/id", "description": "The step that follows."}
          },
          "required": ["error", "next"]
        }
        """;

    public static final StepType TYPE =
            new StepType("raise", SCHEMA, Set.of(), RaiseStep::read, List.of(RaiseChores.OFFER));

    private static RaiseStep read(Place step, Fields fields) {
        if (step.at("error").textOr("").equals(Catch.ErrorCode.ANY)) {
            step.at("error").refuse("\"*\" stands for any error in a catch, and is no code to raise");
        }
        return new RaiseStep(fields.requiredName(step.at("error")), fields.next(step));
    }

    @Override
    public TaskKind kind() {
        return TaskKind.STEP;
    }

    @Override
    public void enter(StepContext step) throws ExpressionException {
        step.record(new StepEntry.ErrorRaised(step.id(), error));
        InstanceBody.Parent parent = step.parent();
        if (!step.offer(error, step.id()) && parent != null && !step.isPartOfAnUndo()) {
            // It waits, or the instance could run on and end before a caller's catch has interrupted it.
            StepContext wait = step.await(step.prepareWait());
            wait.addChore(new RaiseChores.Offer(wait.instanceId(), wait.visitId(), step.id(), error, parent));
        } else if (!step.hasEnded()) {
            step.finish();
        }
    }

    @Override
    public Object request(StepContext step) {
        return error;
    }

    @Override
    public void proceed(StepContext step) {
        step.finish();
    }

    @Override
    public String describe(Visit visit) {
        return "Offering the error " + error + " to the instances that called this one.";
    }
}
