package dev.sluice.internal.step.set;

import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.expression.Scope;
import dev.sluice.internal.expression.Value;
import dev.sluice.internal.expression.Wording;
import dev.sluice.internal.flow.Action;
import dev.sluice.internal.format.document.Place;
import dev.sluice.internal.format.field.Fields;
import dev.sluice.internal.instance.Behaviour;
import dev.sluice.internal.instance.StepContext;
import dev.sluice.internal.step.StepType;
import dev.sluice.internal.store.instance.VariableDelta;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Sets and unsets variables. */
public record SetStep(Map<String, Value> set, List<String> unset, String next)
        implements Behaviour, Action.Sequential, Action.Idle {
    private static final String SCHEMA = """
            {
              "description": "Changes variables.",
              "properties": {
                "set": {"type": "object", "description": "Values by variable name. All are computed before any is set."},
                "unset": {"type": "array", "description": "The variables to remove.", "items": {"$ref": "#/$defs/name"}},
                "next": {"$ref": "#/$defs/id", "description": "The step that follows."}
              },
              "required": ["next"]
            }
            """;

    public static final StepType TYPE = new StepType("set", SCHEMA, Set.of(), SetStep::read, List.of());

    private static SetStep read(Place step, Fields fields) {
        Map<String, Value> set = fields.variables(step.at("set"));
        List<String> unset = new ArrayList<>();
        for (Place item : step.at("unset").items()) {
            String name = item.text();
            if (name != null) {
                unset.add(fields.name(item, name));
                if (set.containsKey(name)) {
                    item.refuse("The variable " + Wording.quote(name) + " is both set and unset");
                }
            }
        }
        return new SetStep(set, List.copyOf(unset), fields.next(step));
    }

    @Override
    public void enter(StepContext step) throws ExpressionException {
        Scope scope = step.scope();
        Map<String, String> values = new LinkedHashMap<>();
        long bytes = 0;
        for (Map.Entry<String, Value> field : set.entrySet()) {
            String json =
                    step.bounds().variable(field.getKey(), field.getValue().evaluate(scope));
            bytes += json.length();
            step.bounds().total(bytes);
            values.put(field.getKey(), json);
        }
        Set<String> removed = new HashSet<>(unset);
        removed.removeAll(values.keySet());
        step.changeVariables(new VariableDelta(values, removed));
        step.finish();
    }

    @Override
    public Stream<String> variablesSet() {
        return set.keySet().stream();
    }
}
