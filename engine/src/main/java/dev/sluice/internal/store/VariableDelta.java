package dev.sluice.internal.store;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Variables to set, as JSON text, and others to remove. No name is in both. */
public record VariableDelta(Map<String, String> set, Set<String> unset) {
    public static final VariableDelta NONE = new VariableDelta(Map.of(), Set.of());

    public boolean isEmpty() {
        return set.isEmpty() && unset.isEmpty();
    }

    public Map<String, String> applyTo(Map<String, String> variables) {
        if (isEmpty()) {
            return variables;
        }
        Map<String, String> changed = new HashMap<>(variables);
        changed.putAll(set);
        changed.keySet().removeAll(unset);
        return changed;
    }
}
