package dev.sluice.internal.store.memory;

import dev.sluice.internal.store.instance.InstanceRow;
import dev.sluice.internal.store.query.IncidentFilter;
import dev.sluice.internal.store.query.InstanceFilter;
import dev.sluice.internal.store.query.TaskFilter;
import dev.sluice.internal.store.query.VariableFilter;
import dev.sluice.internal.store.row.IncidentRow;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The conditions of a filter that one row can answer. */
final class Filters {
    private Filters() {}

    static boolean matches(InstanceFilter filter, InstanceRow row) {
        return allows(filter.flow, row.flow())
                && allows(filter.version, row.head().version())
                && allows(filter.status, row.head().status())
                && allows(filter.businessKey, row.businessKey())
                && (filter.rolloutBelow == null || row.head().rollout() < filter.rolloutBelow)
                && (filter.idPrefix == null || row.id().startsWith(filter.idPrefix))
                && (filter.bodyHas == null || row.body().contains(filter.bodyHas))
                && filter.started.contains(row.startedAt())
                && filter.ended.contains(row.endedAt())
                && hasVariables(filter.variables, row);
    }

    static boolean matchesInstance(TaskFilter filter, InstanceRow row) {
        return allows(filter.businessKey, row.businessKey()) && hasVariables(filter.variables, row);
    }

    static boolean matches(IncidentFilter filter, IncidentRow row) {
        return allows(filter.flow, row.flow())
                && (filter.flows == null || filter.flows.contains(row.flow()))
                && allows(filter.instanceId, row.instanceId())
                && allows(filter.step, row.step())
                && allows(filter.open, row.resolvedAt() == null)
                && filter.opened.contains(row.openedAt());
    }

    private static boolean hasVariables(List<VariableFilter> wanted, InstanceRow row) {
        return wanted.stream()
                .allMatch(variable -> variable.matches(row.variables().get(variable.name())));
    }

    private static <T> boolean allows(@Nullable T wanted, @Nullable T found) {
        return wanted == null || wanted.equals(found);
    }
}
