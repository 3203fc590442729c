package dev.sluice.server.wire;

import dev.sluice.Incident;
import dev.sluice.IncidentQuery;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Conditions on incidents, and the page that is wanted. */
public record IncidentSearch(
        @Nullable String flow,
        @Nullable String instance,
        @Nullable String step,
        Incident.@Nullable State state,
        @Nullable String cause,
        @Nullable Instant openedFrom,
        @Nullable Instant openedBefore,
        @Nullable Integer limit,
        @Nullable String cursor) {

    public IncidentQuery narrow(IncidentQuery query) {
        Optional.ofNullable(flow).ifPresent(query::flow);
        Optional.ofNullable(instance).ifPresent(query::instance);
        Optional.ofNullable(step).ifPresent(query::atStep);
        Optional.ofNullable(state).ifPresent(query::state);
        Optional.ofNullable(cause).ifPresent(query::cause);
        return query.opened(openedFrom, openedBefore);
    }
}
