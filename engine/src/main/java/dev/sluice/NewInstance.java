package dev.sluice;

import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A request to start an instance. Each method gives a changed copy. */
public final class NewInstance {
    private final String flow;
    private final @Nullable String id;
    private final @Nullable String businessKey;
    private final Map<String, @Nullable Object> variables;
    private final @Nullable String at;
    private final @Nullable Instant since;
    private final boolean isByHand;

    private NewInstance(
            String flow,
            @Nullable String id,
            @Nullable String businessKey,
            Map<String, @Nullable Object> variables,
            @Nullable String at,
            @Nullable Instant since,
            boolean isByHand) {
        this.isByHand = isByHand;
        this.at = at;
        this.since = since;
        this.flow = flow;
        this.id = id;
        this.businessKey = businessKey;
        this.variables = variables;
    }

    public static NewInstance of(String flow) {
        return new NewInstance(flow, null, null, Map.of(), null, null, false);
    }

    public String flow() {
        return flow;
    }

    /** Chooses the instance's id, which makes the start safe to repeat. */
    public NewInstance id(String id) {
        return new NewInstance(flow, id, businessKey, variables, at, since, isByHand);
    }

    public @Nullable String id() {
        return id;
    }

    public NewInstance businessKey(String businessKey) {
        return new NewInstance(flow, id, businessKey, variables, at, since, isByHand);
    }

    public @Nullable String businessKey() {
        return businessKey;
    }

    public NewInstance variables(Map<String, ? extends @Nullable Object> variables) {
        return new NewInstance(
                flow,
                id,
                businessKey,
                Collections.unmodifiableMap(new LinkedHashMap<>(variables)),
                at,
                since,
                isByHand);
    }

    public Map<String, @Nullable Object> variables() {
        return variables;
    }

    /** Starts at this step, for work that comes from another system. */
    public NewInstance at(String step) {
        return new NewInstance(flow, id, businessKey, variables, step, since, isByHand);
    }

    public @Nullable String at() {
        return at;
    }

    /** Has the first step's timers, and those of the scopes around it, count as if the instance had waited there since then. */
    public NewInstance since(Instant time) {
        return new NewInstance(flow, id, businessKey, variables, at, time, isByHand);
    }

    public @Nullable Instant since() {
        return since;
    }

    /** Says that a person has given the variables, which must then fit the flow's {@code form} if it has one. */
    public NewInstance byHand() {
        return new NewInstance(flow, id, businessKey, variables, at, since, true);
    }

    public boolean isByHand() {
        return isByHand;
    }
}
