package dev.sluice;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A wait for a worker or, with no topic, for a person. {@code worker} holds its lease. */
public record ExternalTask(
        String id,
        String instanceId,
        String flow,
        String step,
        @Nullable String topic,
        @Nullable String assignee,
        @Nullable String worker,
        Instant createdAt,
        @Nullable Object input) {}
