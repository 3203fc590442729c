package dev.sluice.internal.decision;

import dev.sluice.internal.state.GrantList;
import dev.sluice.internal.state.Route;
import dev.sluice.internal.store.row.StoredRow;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One attempt, as a handler or a worker is given it.
 *
 * @param channel the handler or topic; null for an {@code http} step
 * @param inDoubt an earlier attempt at an {@code http} step may still be running
 * @param input JSON text
 * @param keepsResult the step has a {@code result}
 * @param variables as JSON text
 * @param allowance the secrets and hosts that an {@code http} step may use
 */
public record Assignment(
        String instanceId,
        long instanceStartedAt,
        String flow,
        String step,
        @Nullable String businessKey,
        @Nullable String channel,
        int attempt,
        boolean inDoubt,
        Route route,
        @Nullable String input,
        @Nullable Long timeLimitMillis,
        boolean keepsResult,
        @Nullable String trace,
        Map<String, String> variables,
        GrantList.Allowance allowance) {
    /** Computed when asked for, as it costs a tenth of a decision. */
    public String idempotencyKey() {
        return route.idempotencyKey(instanceId);
    }

    /** Equal where the idempotency key is, and cheaper. */
    public String visitName() {
        return instanceId + "/" + route.trail();
    }

    /** About how much memory it takes. */
    public long bytes() {
        return (input == null ? 0 : input.length()) + StoredRow.bytesOf(variables);
    }

    /** Enough to say which attempt it was. */
    public Assignment withoutData() {
        return new Assignment(
                instanceId,
                instanceStartedAt,
                flow,
                step,
                businessKey,
                channel,
                attempt,
                inDoubt,
                route,
                null,
                timeLimitMillis,
                keepsResult,
                trace,
                Map.of(),
                allowance);
    }
}
