package dev.sluice.internal.step.end;

import dev.sluice.internal.flow.Action;
import dev.sluice.internal.format.document.Place;
import dev.sluice.internal.format.field.Fields;
import dev.sluice.internal.instance.Behaviour;
import dev.sluice.internal.instance.StepContext;
import dev.sluice.internal.step.StepType;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Ends a path, or all of its scope. */
public record EndStep(boolean terminate, @Nullable String error) implements Behaviour, Action.End {
    private static final String SCHEMA = """
            {
              "description": "Ends this path.",
              "properties": {
                "terminate": {"type": "boolean", "description": "Cancels the other paths of its scope, or of the instance.", "default": false},
                "error": {"$ref": "#/$defs/name", "description": "Raises this code on its scope. If no scope is around it and nothing catches it, the instance fails."}
              },
              "required": []
            }
            """;

    public static final StepType TYPE = new StepType("end", SCHEMA, Set.of(), EndStep::read, List.of());

    private static EndStep read(Place step, Fields fields) {
        return new EndStep(step.at("terminate").node().booleanValue(), fields.optionalName(step.at("error")));
    }

    @Override
    public void enter(StepContext step) {
        if (error != null) {
            step.endWithError(error);
        } else if (terminate) {
            step.terminate();
        } else {
            step.endPath();
        }
    }
}
