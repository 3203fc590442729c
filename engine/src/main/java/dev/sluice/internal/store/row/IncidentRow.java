package dev.sluice.internal.store.row;

import org.jspecify.annotations.Nullable;

/** An incident: {@code OPEN} until it has a {@code resolvedAt}. It outlives its instance's live row. */
public record IncidentRow(
        String id,
        String flow,
        String instanceId,
        String step,
        long openedAt,
        @Nullable Long resolvedAt,
        String body) {}
