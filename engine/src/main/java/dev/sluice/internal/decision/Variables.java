package dev.sluice.internal.decision;

import dev.sluice.Limits;
import dev.sluice.internal.expression.Scope;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.store.instance.VariableDelta;
import java.time.Instant;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An instance's variables during one decision: what was stored, and the changes so far. */
public final class Variables {
    /** A write up to this size, to an instance with room to spare, need not know what others have written. */
    private static final int SMALL_WRITE_BYTES = 1024;

    private final Bounds bounds;
    private final @Nullable String businessKey;
    private final Map<String, String> set = new HashMap<>();
    private final Set<String> unset = new HashSet<>();
    private Map<String, String> current;
    private boolean reliedOn;
    private int misses;

    public Variables(Map<String, String> stored, @Nullable String businessKey, Bounds bounds) {
        this.businessKey = businessKey;
        this.current = stored;
        this.bounds = bounds;
    }

    public Map<String, String> texts() {
        return current;
    }

    public @Nullable String text(String name) {
        reliedOn = true;
        return current.get(name);
    }

    Set<String> names() {
        reliedOn = true;
        return current.keySet();
    }

    /** Applies all of the delta or, if that would pass the limit, none. */
    public void apply(VariableDelta delta) {
        Map<String, String> changed = delta.applyTo(current);
        if (!delta.set().isEmpty()) {
            long total = Bounds.size(changed);
            // An instance that a lowered limit has left too large can still shrink.
            if (total > Bounds.size(current)) {
                bounds.total(total);
            }
            if (changed.size() > current.size()) {
                bounds.count(changed.size());
            }
            reliedOn |= Bounds.size(delta.set()) > SMALL_WRITE_BYTES
                    || total > bounds.limits().get(Limits.Name.INSTANCE_VARIABLES_BYTES) / 2;
        }
        current = changed;
        set.putAll(delta.set());
        set.keySet().removeAll(delta.unset());
        unset.removeAll(delta.set().keySet());
        unset.addAll(delta.unset());
    }

    /** How often expressions have asked for one that is missing or null. */
    public int misses() {
        return misses;
    }

    public VariableDelta delta() {
        return new VariableDelta(set, unset);
    }

    /** Whether the decision would have been different with other stored values. */
    public boolean wereReliedOn() {
        return reliedOn;
    }

    /** What an expression sees at the time {@code now}. */
    public Scope scope(long now, ZoneId zone) {
        return scope(now, zone, Map.of());
    }

    /** The same where scopes have variables of their {@code own}, as JSON text. */
    public Scope scope(long now, ZoneId zone, Map<String, String> own) {
        return new View(this, own, Instant.ofEpochMilli(now), zone, bounds.limits());
    }

    private record View(Variables variables, Map<String, String> own, Instant now, ZoneId zone, Limits limits)
            implements Scope {
        @Override
        public @Nullable Object variable(String name) {
            String text = variableJson(name);
            return text == null ? null : Json.parse(text);
        }

        @Override
        public @Nullable String variableJson(String name) {
            String text = own.containsKey(name) ? own.get(name) : variables.text(name);
            variables.misses += text == null || text.equals("null") ? 1 : 0;
            return text;
        }

        @Override
        public @Nullable String businessKey() {
            return variables.businessKey;
        }

        @Override
        public Set<String> variableNames() {
            return own.isEmpty()
                    ? variables.names()
                    : Stream.concat(variables.names().stream(), own.keySet().stream())
                            .collect(Collectors.toSet());
        }
    }
}
