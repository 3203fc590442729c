package dev.sluice.internal.step.call;

import dev.sluice.Limits;
import dev.sluice.internal.expression.Scope;
import java.time.Instant;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The parent's variables with one item, and its place in the list from zero as {@code <as>Index}. */
record ItemScope(Scope parent, String name, @Nullable Object item, int index) implements Scope {
    @Override
    public @Nullable Object variable(String wanted) {
        return wanted.equals(name)
                ? item
                : wanted.equals(name + "Index") ? Integer.valueOf(index) : parent.variable(wanted);
    }

    @Override
    public @Nullable String variableJson(String wanted) {
        return wanted.equals(name) || wanted.equals(name + "Index") ? null : parent.variableJson(wanted);
    }

    @Override
    public Set<String> variableNames() {
        Set<String> names = new HashSet<>(parent.variableNames());
        names.addAll(List.of(name, name + "Index"));
        return names;
    }

    @Override
    public @Nullable String businessKey() {
        return parent.businessKey();
    }

    @Override
    public Instant now() {
        return parent.now();
    }

    @Override
    public ZoneId zone() {
        return parent.zone();
    }

    @Override
    public Limits limits() {
        return parent.limits();
    }
}
