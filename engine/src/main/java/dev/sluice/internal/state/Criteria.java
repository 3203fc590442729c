package dev.sluice.internal.state;

import dev.sluice.internal.store.instance.InstanceStatus;
import dev.sluice.internal.store.query.TimeRange;
import dev.sluice.internal.store.query.VariableFilter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a search asks of instances, as its caller put it. A batch stores it. One that is null or empty asks nothing. */
public final class Criteria {
    /** The patterns of the flows that exist for whoever asks, unless all do. */
    public @Nullable List<String> confinedTo;

    public @Nullable String flow;
    public @Nullable Integer version;
    public @Nullable InstanceStatus status;
    public @Nullable String businessKey;
    public @Nullable String step;
    public @Nullable Boolean live;
    public @Nullable String parent;
    public @Nullable Boolean hasIncident;
    public @Nullable Boolean held;
    public TimeRange started = TimeRange.ANY;
    public TimeRange ended = TimeRange.ANY;
    public List<String> passed = new ArrayList<>();

    /** Those that a store can check by itself. */
    public List<VariableFilter> variables = new ArrayList<>();

    public List<Comparison> comparisons = new ArrayList<>();
}
