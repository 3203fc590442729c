package dev.sluice.internal.instance;

import dev.sluice.internal.decision.Variables;
import dev.sluice.internal.expression.ExpressionException;
import dev.sluice.internal.expression.Priority;
import dev.sluice.internal.expression.Scope;
import dev.sluice.internal.expression.Value;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.state.InstanceBody;
import dev.sluice.internal.state.QueueName;
import dev.sluice.internal.state.Visit;
import dev.sluice.internal.store.task.TaskContent;
import dev.sluice.internal.store.task.TaskRow;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The priority that an instance's tasks are queued with: its flow's, or else its parent's. */
public final class Priorities {
    /** A loop makes many tasks in one decision, and the expression may read a large variable. */
    private record Computed(int version, Map<String, String> variables, int priority) {}

    private final InstanceEdit edit;
    private @Nullable Computed last;

    Priorities(InstanceEdit edit) {
        this.edit = edit;
    }

    /** It takes no guard on the variables, since a priority that is a moment old does no harm. */
    @SuppressWarnings(
            "ReferenceEquality") // A change makes a new map, and comparing the texts would cost as much as reading
    // them.
    int current() throws ExpressionException {
        Value expression = edit.definition().priority();
        if (expression == null) {
            return inherited();
        }
        Map<String, String> variables = edit.variables().texts();
        if (last == null || last.version != edit.version() || last.variables != variables) {
            Scope unguarded = new Variables(variables, edit.before().businessKey(), edit.bounds())
                    .scope(edit.now(), edit.definition().zone());
            last = new Computed(
                    edit.version(),
                    variables,
                    Objects.requireNonNullElse(Priority.of(expression, unguarded), inherited()));
        }
        return last.priority;
    }

    /** For the engine's own work, which must not fail of it. The next step that is attempted reports the fault. */
    public int orInherited() {
        try {
            return current();
        } catch (ExpressionException e) {
            return inherited();
        }
    }

    /** A chore that even a stop does not hold is the flow's own, and has no priority. */
    TaskRow ranked(TaskRow chore) {
        int priority = orInherited();
        TaskContent content = chore.content();
        QueueName queue = priority == 0 ? null : QueueName.parse(content.queue());
        return queue == null || queue.taker() == QueueName.Taker.SYSTEM
                ? chore
                : chore.with(new TaskContent(
                        content.revision(),
                        queue.under(null, priority).text(),
                        content.step(),
                        content.topic(),
                        content.assignee(),
                        content.body()));
    }

    /** Gives a visit that has been moved from that version the priority of the version that it is now in. */
    public void migrate(FlowDefinition from, Visit visit) {
        if (!Attempting.textsOf(from.priority())
                .equals(Attempting.textsOf(edit.definition().priority()))) {
            visit.priority = orInherited();
        }
    }

    private int inherited() {
        return InstanceBody.inheritedPriority(edit.before());
    }
}
