package dev.sluice.testkit;

import dev.sluice.FetchedTask;
import dev.sluice.TaskContext;
import dev.sluice.internal.json.Json;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A fetched task as a handler would see it. What is set becomes the variables of its completion. */
final class WorkerContext implements TaskContext {
    private final FetchedTask task;
    private final BooleanSupplier isCancelled;
    private final Map<String, @Nullable Object> set = new LinkedHashMap<>();

    WorkerContext(FetchedTask task, BooleanSupplier isCancelled) {
        this.task = task;
        this.isCancelled = isCancelled;
    }

    @Override
    public String instanceId() {
        return task.instanceId();
    }

    @Override
    public String flow() {
        return task.flow();
    }

    @Override
    public String step() {
        return task.step();
    }

    @Override
    public @Nullable String businessKey() {
        return task.businessKey();
    }

    @Override
    public int attempt() {
        return task.attempt();
    }

    @Override
    public String idempotencyKey() {
        return task.idempotencyKey();
    }

    @Override
    public boolean isCancelled() {
        return isCancelled.getAsBoolean();
    }

    @Override
    public <T> @Nullable T input(Class<T> type) {
        return as(task.input(), type);
    }

    @Override
    public <T> @Nullable T variable(String name, Class<T> type) {
        return as(variables().get(name), type);
    }

    @Override
    public Map<String, @Nullable Object> variables() {
        Map<String, @Nullable Object> all = new LinkedHashMap<>(task.variables());
        all.putAll(set);
        return all;
    }

    @Override
    public void set(String name, @Nullable Object value) {
        set.put(name, value);
    }

    @Override
    public void unset(String name) {
        throw new AssertionError("A worker cannot unset a variable, as the stub at " + step() + " does with " + name);
    }

    /** What was set, and the fields of what the stub has returned. */
    Map<String, @Nullable Object> completion(@Nullable Object returned) {
        Object plain = Json.parse(Json.write(returned));
        if (plain instanceof Map<?, ?> fields) {
            fields.forEach((name, value) -> set(String.valueOf(name), value));
        } else if (plain != null) {
            throw new AssertionError("A worker answers with fields, as in a map or a record, but the stub at " + step()
                    + " gave " + Json.write(plain));
        }
        return set;
    }

    private static <T> @Nullable T as(@Nullable Object value, Class<T> type) {
        return value == null ? null : Json.read(Json.write(value), type);
    }
}
