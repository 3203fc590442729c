package dev.sluice.internal.api;

import dev.sluice.ExternalTask;
import dev.sluice.Page;
import dev.sluice.TaskQuery;
import dev.sluice.internal.api.request.Caller;
import dev.sluice.internal.api.request.Conditions;
import dev.sluice.internal.api.request.LargePages;
import dev.sluice.internal.api.request.LargePages.Slice;
import dev.sluice.internal.api.request.Pages;
import dev.sluice.internal.store.query.TaskFilter;
import dev.sluice.internal.store.task.TaskKind;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@link TaskQuery} on a store. */
final class TaskSearch implements TaskQuery {
    private final Caller caller;
    private final TaskFilter filter = new TaskFilter();

    TaskSearch(Caller caller) {
        this.caller = caller;
    }

    @Override
    public TaskQuery flow(String key) {
        filter.flow = caller.bounds().name("flow's key", key);
        return this;
    }

    @Override
    public TaskQuery instance(String id) {
        filter.instanceId = caller.bounds().name("instance id", id);
        return this;
    }

    @Override
    public TaskQuery atStep(String step) {
        filter.step = caller.bounds().name("step's id", step);
        return this;
    }

    @Override
    public TaskQuery topic(String topic) {
        filter.topic = caller.bounds().name("topic", topic);
        return this;
    }

    @Override
    public TaskQuery forPeople() {
        filter.kind = TaskKind.PERSON;
        return this;
    }

    @Override
    public TaskQuery assignee(String assignee) {
        filter.assignee = caller.bounds().name("assignee", assignee);
        return this;
    }

    @Override
    public TaskQuery businessKey(String businessKey) {
        filter.businessKey = caller.bounds().name("business key", businessKey);
        return this;
    }

    @Override
    public TaskQuery variable(String name, @Nullable Object value) {
        filter.variables.add(Conditions.variable(caller.bounds(), name, value));
        return this;
    }

    @Override
    public TaskQuery created(@Nullable Instant from, @Nullable Instant before) {
        filter.created = Conditions.range(from, before);
        return this;
    }

    @Override
    public List<ExternalTask> list() {
        return Pages.all(this::page);
    }

    @Override
    public Page<ExternalTask> page(int limit, @Nullable String cursor) {
        return LargePages.read(
                caller,
                limit,
                cursor,
                (after, most) -> Slice.of(caller.store().searchTasks(filter, after, most), most, TasksApi::placeOf),
                task -> TasksApi.show(caller.store(), task));
    }

    @Override
    public long count() {
        return caller.store().countTasks(filter);
    }
}
