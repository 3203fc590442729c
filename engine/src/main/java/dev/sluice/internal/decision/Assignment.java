package dev.sluice.internal.decision;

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
        String idempotencyKey,
        @Nullable String input,
        @Nullable Long timeLimitMillis,
        boolean keepsResult,
        @Nullable String trace,
        Map<String, String> variables) {}
