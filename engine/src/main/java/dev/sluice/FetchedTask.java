package dev.sluice;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A task leased to a worker, which answers with its {@code token}. {@code traceParent} continues its trace. */
public record FetchedTask(
        String id,
        String token,
        String topic,
        String instanceId,
        String flow,
        String step,
        @Nullable String businessKey,
        int attempt,
        String idempotencyKey,
        Instant leaseUntil,
        @Nullable Object input,
        Map<String, @Nullable Object> variables,
        @Nullable String traceParent) {}
