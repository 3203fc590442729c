package dev.sluice.internal.decision;

import dev.sluice.internal.state.Route;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One attempt, as a handler or a worker is given it.
 *
 * @param channel the handler or topic; null for an {@code http} step
 * @param input JSON text
 * @param keepsResult the step has a {@code result}
 * @param variables as JSON text
 */
public record Assignment(
        String instanceId,
        String flow,
        String step,
        @Nullable String businessKey,
        @Nullable String channel,
        int attempt,
        Route route,
        @Nullable String input,
        @Nullable Long timeLimitMillis,
        boolean keepsResult,
        @Nullable String trace,
        Map<String, String> variables) {
    /** Computed when asked for, as it costs a tenth of a decision. */
    public String idempotencyKey() {
        return route.idempotencyKey(instanceId);
    }

    /** Equal where the idempotency key is, and cheaper. */
    public String visitName() {
        return instanceId + "/" + route.trail();
    }
}
