package dev.sluice.sql.internal;

import dev.sluice.internal.store.instance.InstanceTable;
import dev.sluice.internal.store.row.Shelf;
import dev.sluice.internal.store.task.TaskTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;

/** The statements on every table, in one dialect. */
final class Statements {
    final Dialect dialect;
    final InstanceSql live;
    final InstanceSql finished;
    final TaskSql executable;
    final TaskSql external;
    final SuccessorSql successors;
    final IncidentSql incidents;
    final OutboxSql outbox;
    final FenceSql fences;
    private final Map<Shelf, DocumentSql> shelves = new EnumMap<>(Shelf.class);

    Statements(Dialect dialect) {
        this.dialect = dialect;
        live = new InstanceSql(dialect, InstanceTable.LIVE);
        finished = new InstanceSql(dialect, InstanceTable.FINISHED);
        executable = new TaskSql(dialect, TaskTable.EXECUTABLE);
        external = new TaskSql(dialect, TaskTable.EXTERNAL);
        successors = new SuccessorSql(dialect);
        incidents = new IncidentSql(dialect);
        outbox = new OutboxSql(dialect);
        fences = new FenceSql(dialect);
        for (Shelf shelf : Shelf.values()) {
            shelves.put(shelf, new DocumentSql(dialect, shelf));
        }
    }

    InstanceSql on(InstanceTable table) {
        return table == InstanceTable.LIVE ? live : finished;
    }

    TaskSql on(TaskTable table) {
        return table == TaskTable.EXECUTABLE ? executable : external;
    }

    DocumentSql on(Shelf shelf) {
        return Objects.requireNonNull(shelves.get(shelf));
    }

    /** Sorts rows by their table, and gives the tables in the one order in which all transactions take them. */
    static <T extends Enum<T>, R> Map<T, List<R>> byTable(Collection<R> rows, Function<R, T> tableOf) {
        Map<T, List<R>> tables = new TreeMap<>();
        rows.forEach(row -> tables.computeIfAbsent(tableOf.apply(row), table -> new ArrayList<>())
                .add(row));
        return tables;
    }
}
