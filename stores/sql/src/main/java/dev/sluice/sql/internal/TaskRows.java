package dev.sluice.sql.internal;

import static dev.sluice.sql.internal.Column.text;

import dev.sluice.internal.store.task.Succession;
import dev.sluice.internal.store.task.TaskTable;
import java.util.List;
import java.util.function.Function;

/**
 * How a table's rows stand for its tasks. Those of a {@link Succession} share a row, whose key stays the id of the first. A later
 * one has its id in {@code later_id} and, while it is leased, its queue in {@code later_queue}. No index has those, so going from
 * one step to the next touches none.
 */
enum TaskRows {
    SHARED("coalesce(later_id, id)", "coalesce(later_queue, queue)"),
    OWN("id", "queue");

    /** What to select. */
    final String id;

    final String queue;

    TaskRows(String id, String queue) {
        this.id = id;
        this.queue = queue;
    }

    static TaskRows of(TaskTable table) {
        return table == TaskTable.EXECUTABLE ? SHARED : OWN;
    }

    /** The row may by now be that of a later task. */
    String keyOf(String taskId) {
        return this == SHARED ? Succession.first(taskId) : taskId;
    }

    /** The columns that {@link #isNamed} asks about. */
    <R> List<Column<R>> naming(Function<R, String> idOf) {
        Column<R> key = text("id", row -> keyOf(idOf.apply(row)));
        return this == SHARED ? List.of(key, text("task_id", idOf)) : List.of(key);
    }

    String isNamed(Dialect dialect) {
        return dialect.hasKey("t.id", "v.id") + (this == SHARED ? " AND coalesce(t.later_id, t.id) = v.task_id" : "");
    }

    /** Ends the assignments of a statement that sets {@code queue}. */
    String afterNewQueue() {
        return this == SHARED ? ", later_queue = NULL" : "";
    }

    /** Ends those of one that may end a lease, as a claim goes by {@code queue} alone. */
    String afterNewState() {
        return this == SHARED ? ", queue = coalesce(t.later_queue, t.queue), later_queue = NULL" : "";
    }
}
