package dev.sluice.internal.step.timer;

import dev.sluice.internal.flow.Action;
import dev.sluice.internal.flow.Catch;
import dev.sluice.internal.flow.Timing;
import dev.sluice.internal.format.document.Place;
import dev.sluice.internal.format.field.Fields;
import dev.sluice.internal.format.field.WaitReader;
import dev.sluice.internal.instance.Waiting;
import dev.sluice.internal.step.StepType;
import dev.sluice.internal.store.task.TaskKind;
import java.util.List;

/** Waits for a time. */
public record TimerStep(Timing timing, String next) implements Waiting, Action.Timer {
    private static final String SCHEMA = """
            {
              "description": "Waits for a time. It needs after or at.",
              "properties": {
                "after": {"$ref": "#/$defs/duration", "description": "Counted from the entry of the step."},
                "at": {"$ref": "#/$defs/moment"},
                "next": {"$ref": "#/$defs/id", "description": "The step that follows."}
              },
              "required": ["next"]
            }
            """;

    public static final StepType TYPE =
            new StepType("timer", SCHEMA, Catch.Kind.waitsAnd(), TimerStep::read, List.of());

    private static TimerStep read(Place step, Fields fields) {
        if (!step.has("after") && !step.has("at")) {
            step.refuse("A timer needs \"after\" or \"at\"");
        }
        return new TimerStep(WaitReader.firstFiring(step, fields), fields.next(step));
    }

    @Override
    public TaskKind kind() {
        return TaskKind.TIMER;
    }
}
