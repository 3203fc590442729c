package dev.sluice.internal.store.instance;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Variables to set, as JSON text, and others to remove. No name is in both. */
public record VariableDelta(Map<String, String> set, Set<String> unset) {
    public static final VariableDelta NONE = new VariableDelta(Map.of(), Set.of());

    public boolean isEmpty() {
        return set.isEmpty() && unset.isEmpty();
    }

    /** The one change that does what this and then {@code later} do. */
    public VariableDelta then(VariableDelta later) {
        Set<String> allUnset = new HashSet<>(unset);
        allUnset.removeAll(later.set.keySet());
        allUnset.addAll(later.unset);
        Map<String, String> allSet = new HashMap<>(later.applyTo(set));
        allSet.keySet().removeAll(allUnset);
        return new VariableDelta(allSet, allUnset);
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
