package dev.sluice.internal.store.instance;

import dev.sluice.internal.store.row.StoredRow;
import dev.sluice.internal.store.task.TaskRow;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** An instance and its tasks, subscriptions aside, as they were at one moment. */
public record InstanceSnapshot(InstanceRow row, List<TaskRow> tasks) implements StoredRow {

    /** Gives each instance its tasks, from the rows of a query that reads both together. */
    public static List<InstanceSnapshot> assemble(List<StoredRow> parts) {
        Map<String, List<TaskRow>> tasks = parts.stream()
                .filter(TaskRow.class::isInstance)
                .map(TaskRow.class::cast)
                .collect(Collectors.groupingBy(task -> Objects.requireNonNull(task.instanceId())));
        return parts.stream()
                .filter(InstanceRow.class::isInstance)
                .map(InstanceRow.class::cast)
                .map(row -> new InstanceSnapshot(row, tasks.getOrDefault(row.id(), List.of())))
                .toList();
    }

    public String id() {
        return row.id();
    }

    @Override
    public long bytes() {
        return row.bytes() + StoredRow.bytesOf(tasks);
    }

    @Override
    public boolean isWhole() {
        return row.isWhole() && tasks.stream().allMatch(TaskRow::isWhole);
    }
}
