package dev.sluice;

import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A change to an instance's variables. Each method gives a changed copy. */
public final class VariableChange {
    private final Map<String, @Nullable Object> set = new LinkedHashMap<>();
    private final Set<String> unset = new LinkedHashSet<>();
    private final Map<String, @Nullable Object> expected = new LinkedHashMap<>();
    private final Set<String> expectedUnset = new LinkedHashSet<>();
    private boolean recomputesWaits;

    private VariableChange(Map<String, ? extends @Nullable Object> set, Collection<String> unset) {
        this.set.putAll(set);
        this.unset.addAll(unset);
    }

    public static VariableChange of(Map<String, ? extends @Nullable Object> set, Collection<String> unset) {
        return new VariableChange(set, unset);
    }

    public Map<String, @Nullable Object> set() {
        return Collections.unmodifiableMap(set);
    }

    public Set<String> unset() {
        return Collections.unmodifiableSet(unset);
    }

    /** Makes it hold only while the variables have these values. Numbers are compared by value. */
    public VariableChange expect(Map<String, ? extends @Nullable Object> values) {
        return copy(change -> change.expected.putAll(values));
    }

    public Map<String, @Nullable Object> expected() {
        return Collections.unmodifiableMap(expected);
    }

    /** Makes it hold only while there are no variables with these names. */
    public VariableChange expectUnset(Collection<String> names) {
        return copy(change -> change.expectedUnset.addAll(names));
    }

    public Set<String> expectedUnset() {
        return Collections.unmodifiableSet(expectedUnset);
    }

    /**
     * Has each waiting step compute its input, timers and event keys again, in the same commit. Time already waited
     * counts. A timer that has fired or was moved keeps its time, and a step that has had some of its events, its keys.
     */
    public VariableChange recomputeWaits() {
        return copy(change -> change.recomputesWaits = true);
    }

    public boolean recomputesWaits() {
        return recomputesWaits;
    }

    private VariableChange copy(Consumer<VariableChange> change) {
        VariableChange copy = new VariableChange(set, unset);
        copy.expected.putAll(expected);
        copy.expectedUnset.addAll(expectedUnset);
        copy.recomputesWaits = recomputesWaits;
        change.accept(copy);
        return copy;
    }
}
