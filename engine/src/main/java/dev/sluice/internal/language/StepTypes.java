package dev.sluice.internal.language;

import dev.sluice.internal.flow.Catch;
import dev.sluice.internal.flow.Step;
import dev.sluice.internal.step.StepType;
import dev.sluice.internal.step.call.CallStep;
import dev.sluice.internal.step.choice.ChoiceStep;
import dev.sluice.internal.step.decide.DecideStep;
import dev.sluice.internal.step.emit.EmitStep;
import dev.sluice.internal.step.end.EndStep;
import dev.sluice.internal.step.external.ExternalStep;
import dev.sluice.internal.step.fork.ForkStep;
import dev.sluice.internal.step.fork.JoinStep;
import dev.sluice.internal.step.http.HttpStep;
import dev.sluice.internal.step.raise.RaiseStep;
import dev.sluice.internal.step.receive.ReceiveStep;
import dev.sluice.internal.step.scope.ScopeStep;
import dev.sluice.internal.step.set.SetStep;
import dev.sluice.internal.step.task.TaskStep;
import dev.sluice.internal.step.timer.TimerStep;
import dev.sluice.internal.step.undo.UndoStep;
import dev.sluice.internal.step.wait.WaitStep;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The one list of the types of step. */
public final class StepTypes {
    public static final List<StepType> ALL = List.of(
            TaskStep.TYPE,
            ExternalStep.TYPE,
            HttpStep.TYPE,
            SetStep.TYPE,
            ChoiceStep.TYPE,
            DecideStep.TYPE,
            ForkStep.TYPE,
            JoinStep.TYPE,
            TimerStep.TYPE,
            ReceiveStep.TYPE,
            WaitStep.TYPE,
            EmitStep.TYPE,
            CallStep.TYPE,
            ScopeStep.TYPE,
            UndoStep.TYPE,
            RaiseStep.TYPE,
            EndStep.TYPE);

    /** What a cancellation runs if it is to undo. */
    public static final Step CANCELLATION =
            new Step(Step.CANCEL, UndoStep.TYPE.name(), List.of(), UndoStep.OF_CANCELLATION, List.of(), null, null);

    private static final Map<String, StepType> BY_NAME =
            ALL.stream().collect(Collectors.toUnmodifiableMap(StepType::name, type -> type));

    private StepTypes() {}

    public static Optional<StepType> named(String name) {
        return Optional.ofNullable(BY_NAME.get(name));
    }

    /** The flow as the scope around all its steps. */
    public static Step outermost(List<Catch> catches) {
        return new Step(Step.FLOW, ScopeStep.TYPE.name(), List.of(), ScopeStep.OUTERMOST, catches, null, null);
    }
}
