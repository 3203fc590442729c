package dev.sluice.internal.decision;

import dev.sluice.internal.state.InstanceBody;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An instance to start.
 *
 * @param idWasChosen the id was not made up for this request, so it may be in use
 * @param variables as JSON text
 */
public record StartRequest(
        String flow,
        String id,
        boolean idWasChosen,
        @Nullable String businessKey,
        Map<String, String> variables,
        InstanceBody.@Nullable Parent parent) {}
