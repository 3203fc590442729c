package dev.sluice.internal.step.fork;

import dev.sluice.internal.flow.Action;
import dev.sluice.internal.format.document.Place;
import dev.sluice.internal.format.field.Fields;
import dev.sluice.internal.instance.Behaviour;
import dev.sluice.internal.instance.StepContext;
import dev.sluice.internal.step.StepType;
import java.util.List;
import java.util.Set;

/** Where a fork's branches meet. {@code any} is {@code wait: any}. */
public record JoinStep(boolean any, String next) implements Behaviour, Action.Join {
    private static final String SCHEMA = """
            {
              "description": "Continues once for its fork.",
              "properties": {
                "wait": {"type": "string", "description": "With any, the first branch to arrive cancels the others.", "enum": ["all", "any"], "default": "all"},
                "next": {"$ref": "#/$defs/id", "description": "The step that follows."}
              },
              "required": ["next"]
            }
            """;

    public static final StepType TYPE = new StepType("join", SCHEMA, Set.of(), JoinStep::read, List.of());

    private static JoinStep read(Place step, Fields fields) {
        return new JoinStep(step.at("wait").textOr("").equals("any"), fields.next(step));
    }

    @Override
    public void enter(StepContext step) {
        step.arriveAt(this);
    }
}
