package dev.sluice;

import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Someone whose identity the application has checked, for {@link Sluice#actingAs(Actor)}. Each method gives a changed copy. */
public final class Actor {
    private final String name;
    private final List<String> groups;
    private final @Nullable List<String> flows;
    private final boolean isOperator;

    private Actor(String name, List<String> groups, @Nullable List<String> flows, boolean isOperator) {
        this.name = name;
        this.groups = groups;
        this.flows = flows;
        this.isOperator = isOperator;
    }

    /** One who is in no group, and may use every flow. */
    public static Actor named(String name) {
        return new Actor(name, List.of(), null, false);
    }

    public String name() {
        return name;
    }

    /** The groups that make it a candidate for tasks. */
    public Actor groups(Collection<String> names) {
        return new Actor(name, List.copyOf(names), flows, isOperator);
    }

    public List<String> groups() {
        return groups;
    }

    /** Confines it to the flows whose keys match a pattern such as {@code billing-*}. To it, no other exists. */
    public Actor flows(Collection<String> patterns) {
        return new Actor(name, groups, List.copyOf(patterns), isOperator);
    }

    /** Null unless it is confined. */
    public @Nullable List<String> flows() {
        return flows;
    }

    /** Lets it see every guarded task, and reassign it. */
    public Actor operator() {
        return new Actor(name, groups, flows, true);
    }

    public boolean isOperator() {
        return isOperator;
    }
}
