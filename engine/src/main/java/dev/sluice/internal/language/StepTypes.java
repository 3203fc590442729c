package dev.sluice.internal.language;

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
import dev.sluice.internal.step.receive.ReceiveStep;
import dev.sluice.internal.step.set.SetStep;
import dev.sluice.internal.step.task.TaskStep;
import dev.sluice.internal.step.timer.TimerStep;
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
            EmitStep.TYPE,
            CallStep.TYPE,
            EndStep.TYPE);

    private static final Map<String, StepType> BY_NAME =
            ALL.stream().collect(Collectors.toUnmodifiableMap(StepType::name, type -> type));

    private StepTypes() {}

    public static Optional<StepType> named(String name) {
        return Optional.ofNullable(BY_NAME.get(name));
    }
}
