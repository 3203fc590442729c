package dev.sluice.internal.step.wait;

import dev.sluice.internal.flow.Catch;
import dev.sluice.internal.format.document.Place;
import dev.sluice.internal.format.field.Fields;
import dev.sluice.internal.instance.Waiting;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.step.StepType;
import dev.sluice.internal.store.task.TaskKind;
import java.util.List;

/** Waits for the first of its catches that interrupts it, and has no way on of its own. */
public record WaitStep() implements Waiting {
    private static final String SCHEMA = """
        {
          "description": "Waits until one of its catches is taken: the first of several events, times and conditions.",
          "x-since": "0.2.0",
          "properties": {},
          "required": []
        }
        """;

    public static final StepType TYPE = new StepType("wait", SCHEMA, Catch.Kind.waitsAnd(), WaitStep::read, List.of());

    private static WaitStep read(Place step, Fields fields) {
        if (step.at("catch").fields().stream()
                .noneMatch(way -> way.at("interrupt").node().asBoolean(true))) {
            step.at("catch").refuse("A step of type wait needs a catch that interrupts it, or it would never end");
        }
        return new WaitStep();
    }

    @Override
    public TaskKind kind() {
        return TaskKind.STEP;
    }

    @Override
    public String next() {
        return NO_NEXT;
    }

    @Override
    public String describe(Visit visit) {
        return "Waiting for the first of its catches.";
    }
}
