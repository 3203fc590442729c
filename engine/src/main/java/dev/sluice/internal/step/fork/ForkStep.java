package dev.sluice.internal.step.fork;

import dev.sluice.internal.flow.Action;
import dev.sluice.internal.format.document.Place;
import dev.sluice.internal.format.field.Fields;
import dev.sluice.internal.instance.Behaviour;
import dev.sluice.internal.instance.StepContext;
import dev.sluice.internal.step.StepType;
import java.util.List;
import java.util.Set;

/** Starts a path for each branch. */
public record ForkStep(List<String> branches, String join) implements Behaviour, Action.Fork {
    private static final String SCHEMA = """
            {
              "description": "Runs branches side by side.",
              "properties": {
                "branches": {"type": "array", "description": "The first step of each branch.", "items": {"$ref": "#/$defs/id"}, "minItems": 1},
                "join": {"$ref": "#/$defs/id", "description": "The join at which they meet."}
              },
              "required": ["branches", "join"]
            }
            """;

    public static final StepType TYPE = new StepType("fork", SCHEMA, Set.of(), ForkStep::read, List.of());

    private static ForkStep read(Place step, Fields fields) {
        return new ForkStep(
                step.at("branches").items().stream().map(fields::reference).toList(),
                fields.reference(step.at("join")));
    }

    @Override
    public void enter(StepContext step) {
        step.fork(this);
    }
}
