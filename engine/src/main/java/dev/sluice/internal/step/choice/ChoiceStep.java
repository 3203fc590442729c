package dev.sluice.internal.step.choice;

import dev.sluice.internal.expression.Evaluate;
import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.expression.Scope;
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
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes the first case that is true. */
public record ChoiceStep(List<Case> cases, @Nullable String otherwise) implements Behaviour, Action.Idle {
    private static final String SCHEMA = """
            {
              "description": "Takes the first true case.",
              "properties": {
                "cases": {"type": "array", "items": {"$ref": "#/$defs/case"}, "minItems": 1},
                "default": {"$ref": "#/$defs/id", "description": "The step that follows if no case is true."}
              },
              "required": ["cases"]
            }
            """;

    public static final StepType TYPE = new StepType("choice", SCHEMA, Set.of(), ChoiceStep::read, List.of());

    public record Case(Value when, @Nullable String name, String next) {}

    private static ChoiceStep read(Place step, Fields fields) {
        List<Case> cases = new ArrayList<>();
        for (Place item : step.at("cases").items()) {
            Value when = fields.notText(item.at("when"), "a condition");
            cases.add(new Case(
                    when == null ? fields.required(item.at("when")) : when,
                    item.at("name").text(),
                    fields.next(item)));
        }
        return new ChoiceStep(List.copyOf(cases), step.has("default") ? fields.reference(step.at("default")) : null);
    }

    @Override
    public List<String> targets() {
        return Stream.concat(cases.stream().map(Case::next), Stream.ofNullable(otherwise))
                .toList();
    }

    @Override
    public void enter(StepContext step) throws ExpressionException {
        Scope scope = step.scope();
        for (int index = 0; index < cases.size(); index++) {
            Case candidate = cases.get(index);
            if (Evaluate.condition(candidate.when(), scope)) {
                take(step, index, candidate.name(), candidate.next());
                return;
            }
        }
        if (otherwise == null) {
            String conditions = cases.stream()
                    .map(candidate -> "`" + candidate.when().text() + "`")
                    .collect(Collectors.joining(", "));
            step.openIncident("No case is true and there is no default. The cases are " + conditions);
        } else {
            take(step, "default", null, otherwise);
        }
    }

    private static void take(StepContext step, Object which, @Nullable String name, String next) {
        step.record(new StepEntry.ChoiceResolved(step.id(), which, name, next));
        step.finishTowards(next);
    }
}
