package dev.sluice;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A task leased to a worker, which answers with its {@code token}. {@code traceParent} and {@code traceState} continue its trace. */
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
        @Nullable String traceParent,
        @Nullable String traceState) {

    /** Without a trace state. */
    public FetchedTask(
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
            @Nullable String traceParent) {
        this(
                id,
                token,
                topic,
                instanceId,
                flow,
                step,
                businessKey,
                attempt,
                idempotencyKey,
                leaseUntil,
                input,
                variables,
                traceParent,
                null);
    }
}
