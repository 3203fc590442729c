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
              "description": "Continues once for its fork or, if no fork names it, for the paths that come to it.",
              "properties": {
                "wait": {"type": "string", "description": "With any, the first branch to arrive cancels the others. With possible, a join that no fork names goes on once no other path can come.", "enum": ["all", "any", "possible"], "default": "all"},
                "count": {"type": "integer", "description": "Of a join that no fork names: how many paths are enough. By default, as many as there are ways to it.", "minimum": 1, "maximum": 2147483647, "x-since": "0.2.0"},
                "next": {"$ref": "#/$defs/id", "description": "The step that follows."}
              },
              "required": ["next"]
            }
            """;

    public static final StepType TYPE = new StepType("join", SCHEMA, Set.of(), JoinStep::read, List.of());

    private static Behaviour read(Place step, Fields fields) {
        String wait = step.at("wait").textOr("");
        if (fields.outline().isJoinOfAFork(step.name())) {
            Fields.forbid(step, "belongs to a join that no fork names", "count");
            if (wait.equals("possible")) {
                step.at("wait")
                        .refuse(
                                "\"possible\" belongs to a join that no fork names; a fork's join already waits only for the branches that can come");
            }
            return new JoinStep(wait.equals("any"), fields.next(step));
        }
        if (wait.equals("any")) {
            step.at("wait").refuse("\"any\" cancels the other branches of a fork, but no fork names this join");
        }
        return new FreeJoinStep(
                wait.equals("possible"),
                step.has("count") ? step.at("count").node().asInt() : null,
                fields.next(step));
    }

    @Override
    public void enter(StepContext step) {
        step.arriveAt(this);
    }
}
