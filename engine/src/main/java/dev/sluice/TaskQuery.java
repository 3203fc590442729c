package dev.sluice;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Conditions on external tasks, all of which must hold. */
public interface TaskQuery extends Query<ExternalTask> {
    TaskQuery flow(String key);

    TaskQuery instance(String id);

    TaskQuery atStep(String step);

    TaskQuery topic(String topic);

    /** Only tasks without a topic. */
    TaskQuery forPeople();

    TaskQuery assignee(String assignee);

    /** Of the task's instance. */
    TaskQuery businessKey(String businessKey);

    /** Of the task's instance, as in {@link InstanceQuery#variable}. */
    TaskQuery variable(String name, @Nullable Object value);

    TaskQuery created(@Nullable Instant from, @Nullable Instant before);
}
