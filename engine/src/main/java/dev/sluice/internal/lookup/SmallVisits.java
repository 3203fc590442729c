package dev.sluice.internal.lookup;

import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.query.QueryRepository;
import dev.sluice.internal.store.row.Skim;
import dev.sluice.internal.store.task.TaskRow;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** Reads the visits of many instances at once, where that is known to take little memory. */
public final class SmallVisits {
    private static final int FEW = 4;

    private SmallVisits() {}

    /** By instance. Those with many visits or a large one are left out, and so are those that have gone. */
    public static Map<String, List<TaskRow>> of(QueryRepository store, List<InstanceRow> rows) {
        List<String> ids = rows.stream()
                .filter(row -> row.head().visits() <= FEW)
                .map(InstanceRow::id)
                .toList();
        Map<String, List<TaskRow>> tasks = store.skimVisits(ids, Skim.MANY).stream()
                .collect(Collectors.groupingBy(
                        task -> Objects.requireNonNull(task.instanceId()), HashMap::new, Collectors.toList()));
        tasks.values().removeIf(ofOne -> !ofOne.stream().allMatch(TaskRow::isWhole));
        return tasks;
    }
}
