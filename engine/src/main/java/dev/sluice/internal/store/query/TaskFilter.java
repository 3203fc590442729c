package dev.sluice.internal.store.query;

import dev.sluice.internal.store.task.TaskKind;
import dev.sluice.internal.store.task.TaskRow;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Conditions on external tasks, all of which must hold. One that is null or empty asks nothing. */
public final class TaskFilter {
    public @Nullable String flow;
    /** It is of one of these, and so of none if there are none. */
    public @Nullable List<String> flows;

    public @Nullable String instanceId;
    public @Nullable String step;
    public @Nullable String topic;
    public @Nullable String assignee;
    /** {@code WORKER} or {@code PERSON}. */
    public @Nullable TaskKind kind;

    public boolean unclaimed;
    /** It is not {@link TaskRow#isListed listed}. With a {@code kind}, listed tasks then cost nothing. */
    public boolean onlyUnlisted;

    public TimeRange created = TimeRange.ANY;
    /** Of the task's instance. */
    public @Nullable String businessKey;
    /** Of the task's instance. */
    public final List<VariableFilter> variables = new ArrayList<>();

    /** By all but what is asked of the instance. */
    public boolean matches(TaskRow row) {
        return allows(flow, row.flow())
                && (flows == null || flows.contains(row.flow()))
                && allows(instanceId, row.instanceId())
                && allows(step, row.content().step())
                && allows(topic, row.content().topic())
                && allows(assignee, row.content().assignee())
                && allows(kind, row.kind())
                && !(unclaimed && row.content().assignee() != null)
                && !(onlyUnlisted && row.isListed())
                && created.contains(row.createdAt());
    }

    public TaskFilter copy() {
        TaskFilter copy = new TaskFilter();
        copy.flow = flow;
        copy.flows = flows;
        copy.instanceId = instanceId;
        copy.step = step;
        copy.topic = topic;
        copy.assignee = assignee;
        copy.kind = kind;
        copy.unclaimed = unclaimed;
        copy.onlyUnlisted = onlyUnlisted;
        copy.created = created;
        copy.businessKey = businessKey;
        copy.variables.addAll(variables);
        return copy;
    }

    private static <T> boolean allows(@Nullable T wanted, @Nullable T found) {
        return wanted == null || wanted.equals(found);
    }
}
