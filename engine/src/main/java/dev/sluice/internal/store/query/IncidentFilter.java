package dev.sluice.internal.store.query;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Conditions on incidents, all of which must hold. One that is null asks nothing. */
public final class IncidentFilter {
    public @Nullable String flow;
    /** It is of one of these, and so of none if there are none. */
    public @Nullable List<String> flows;

    public @Nullable String instanceId;
    public @Nullable String step;
    public @Nullable Boolean open;
    public TimeRange opened = TimeRange.ANY;
}
