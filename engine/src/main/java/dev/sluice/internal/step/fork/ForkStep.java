package dev.sluice.internal.step.fork;

import dev.sluice.internal.expression.Evaluate;
import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.expression.Value;
import dev.sluice.internal.flow.Action;
import dev.sluice.internal.format.document.Place;
import dev.sluice.internal.format.field.Fields;
import dev.sluice.internal.history.StepEntry;
import dev.sluice.internal.instance.Behaviour;
import dev.sluice.internal.instance.StepContext;
import dev.sluice.internal.step.StepType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Starts a path for each branch that is to run. {@code otherwise} is the field {@code default}. */
public record ForkStep(
        List<Branch> choices,
        @Nullable String otherwise,
        @Nullable String join) implements Behaviour, Action.Fork {
    private static final String SCHEMA = """
            {
              "description": "Runs branches side by side.",
              "properties": {
                "branches": {"type": "array", "description": "The first step of each branch, with or without a condition.", "items": {"$ref": "#/$defs/branch"}, "minItems": 1},
                "default": {"$ref": "#/$defs/id", "description": "The branch that runs if no other does.", "x-since": "0.2.0"},
                "join": {"$ref": "#/$defs/id", "description": "The join at which they meet. Without one, each is a path of its own."}
              },
              "required": ["branches"]
            }
            """;

    public static final StepType TYPE = new StepType("fork", SCHEMA, Set.of(), ForkStep::read, List.of());

    /** With no condition, it always runs. */
    public record Branch(@Nullable Value when, String next) {}

    private static ForkStep read(Place step, Fields fields) {
        List<Branch> branches = step.at("branches").items().stream()
                .map(item -> item.node().isObject()
                        ? new Branch(fields.notText(item.at("when"), "a condition"), fields.next(item))
                        : new Branch(null, fields.reference(item)))
                .toList();
        if (step.at("branches").items().stream().anyMatch(item -> item.text() != null)) {
            Fields.forbid(step, "would never run, as a branch has no condition", "default");
        }
        return new ForkStep(
                branches,
                step.has("default") ? fields.reference(step.at("default")) : null,
                step.has("join") ? fields.reference(step.at("join")) : null);
    }

    @Override
    public List<String> branches() {
        return Stream.concat(choices.stream().map(Branch::next), Stream.ofNullable(otherwise))
                .toList();
    }

    @Override
    public boolean isConditional() {
        return choices.stream().anyMatch(branch -> branch.when() != null);
    }

    @Override
    public void enter(StepContext step) throws ExpressionException {
        List<Integer> chosen = new ArrayList<>();
        for (int index = 0; index < choices.size(); index++) {
            Value when = choices.get(index).when();
            if (when == null || Evaluate.condition(when, step.scope())) {
                chosen.add(index);
            }
        }
        if (chosen.isEmpty() && otherwise == null) {
            step.openIncident("No branch's condition is true and there is no default");
            return;
        }
        List<Integer> running = chosen.isEmpty() ? List.of(choices.size()) : chosen;
        if (isConditional()) {
            List<String> all = branches();
            step.record(new StepEntry.ForkResolved(
                    step.id(), running.stream().map(all::get).toList()));
        }
        step.fork(this, running);
    }
}
