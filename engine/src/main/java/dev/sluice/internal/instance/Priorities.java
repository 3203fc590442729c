package dev.sluice.internal.instance;

import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.expression.Priority;
import dev.sluice.internal.expression.Value;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.state.InstanceBody;
import dev.sluice.internal.state.QueueName;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.store.task.TaskContent;
import dev.sluice.internal.store.task.TaskRow;

/** The priority that an instance's tasks are queued with: its flow's, or else its parent's. */
public final class Priorities {
    private Priorities() {}

    /** It takes no guard on the variables, since a priority that is a moment old does no harm. */
    static int of(InstanceEdit edit) throws ExpressionException {
        Value priority = edit.definition().priority();
        Integer own = priority == null ? null : Priority.of(priority, edit.unguardedScope());
        return own == null ? InstanceBody.inheritedPriority(edit.before()) : own;
    }

    /** For the engine's own work, which must not fail of it. The next step that is attempted reports the fault. */
    static int orInherited(InstanceEdit edit) {
        try {
            return of(edit);
        } catch (ExpressionException e) {
            return InstanceBody.inheritedPriority(edit.before());
        }
    }

    static TaskRow ranked(InstanceEdit edit, TaskRow task) {
        int priority = orInherited(edit);
        if (priority == 0) {
            return task;
        }
        TaskContent content = task.content();
        String queue = QueueName.parse(content.queue()).under(null, priority).text();
        return task.with(new TaskContent(
                content.revision(), queue, content.step(), content.topic(), content.assignee(), content.body()));
    }

    /** Gives a visit that has been moved from that version the priority of the version that it is now in. */
    public static void migrate(InstanceEdit edit, FlowDefinition from, Visit visit) {
        if (!Attempting.textsOf(from.priority())
                .equals(Attempting.textsOf(edit.definition().priority()))) {
            visit.priority = orInherited(edit);
        }
    }
}
