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

    /** Only people's tasks that nobody has. */
    default TaskQuery unclaimed() {
        throw new UnsupportedOperationException("Unclaimed tasks");
    }

    /** The caller's inbox: the people's tasks that it has, and the unclaimed ones that it may answer. */
    default TaskQuery answerable() {
        throw new UnsupportedOperationException("An inbox");
    }

    /** Each of the words is in its name, description, business key or input, in any case. It reads all that match otherwise. */
    default TaskQuery containing(String words) {
        throw new UnsupportedOperationException("Searching for words");
    }

    /** Of the task's instance. */
    TaskQuery businessKey(String businessKey);

    /** Of the task's instance, as in {@link InstanceQuery#variable}. */
    TaskQuery variable(String name, @Nullable Object value);

    TaskQuery created(@Nullable Instant from, @Nullable Instant before);
}
