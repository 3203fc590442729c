package dev.sluice.internal.store.query;

import dev.sluice.internal.store.task.TaskKind;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Conditions on external tasks, all of which must hold. One that is null or empty asks nothing. */
public final class TaskFilter {
    public @Nullable String flow;
    public @Nullable String instanceId;
    public @Nullable String step;
    public @Nullable String topic;
    public @Nullable String assignee;
    /** {@code WORKER} or {@code PERSON}. */
    public @Nullable TaskKind kind;

    public TimeRange created = TimeRange.ANY;
    /** Of the task's instance. */
    public @Nullable String businessKey;
    /** Of the task's instance. */
    public final List<VariableFilter> variables = new ArrayList<>();
}
