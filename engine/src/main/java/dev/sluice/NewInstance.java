package dev.sluice;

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

    private NewInstance(
            String flow, @Nullable String id, @Nullable String businessKey, Map<String, @Nullable Object> variables) {
        this.flow = flow;
        this.id = id;
        this.businessKey = businessKey;
        this.variables = variables;
    }

    public static NewInstance of(String flow) {
        return new NewInstance(flow, null, null, Map.of());
    }

    public String flow() {
        return flow;
    }

    /** Chooses the instance's id, which makes the start safe to repeat. */
    public NewInstance id(String id) {
        return new NewInstance(flow, id, businessKey, variables);
    }

    public @Nullable String id() {
        return id;
    }

    public NewInstance businessKey(String businessKey) {
        return new NewInstance(flow, id, businessKey, variables);
    }

    public @Nullable String businessKey() {
        return businessKey;
    }

    public NewInstance variables(Map<String, ? extends @Nullable Object> variables) {
        return new NewInstance(flow, id, businessKey, Collections.unmodifiableMap(new LinkedHashMap<>(variables)));
    }

    public Map<String, @Nullable Object> variables() {
        return variables;
    }
}
