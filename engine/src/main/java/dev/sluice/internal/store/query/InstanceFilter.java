package dev.sluice.internal.store.query;

import dev.sluice.internal.store.instance.InstanceStatus;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Conditions on instances, all of which must hold. One that is null or empty asks nothing. */
public final class InstanceFilter {
    public @Nullable String flow;
    public @Nullable Integer version;
    public @Nullable InstanceStatus status;
    public @Nullable String businessKey;
    /** It has a task, in either table, with this step. */
    public @Nullable String step;
    /** Its {@code rollout} is less. */
    public @Nullable Integer rolloutBelow;

    /** Its id begins with this, which ends in "-". */
    public @Nullable String idPrefix;

    /** Its body holds this text. */
    public @Nullable String bodyHas;

    /** Each of these texts is in a row of its history. */
    public final List<String> historyHas = new ArrayList<>();

    /** It is one of these few. */
    public @Nullable List<String> ids;

    /** Whether it has an open incident. */
    public @Nullable Boolean hasIncident;

    public @Nullable Held held;

    public TimeRange started = TimeRange.ANY;
    public TimeRange ended = TimeRange.ANY;
    public final List<VariableFilter> variables = new ArrayList<>();

    /**
     * Whether it is held, as {@code wanted} says. It is if it is paused, or active in a stopped flow, and has a task
     * that {@link TaskState#isReady is ready} at {@code now}.
     */
    public record Held(boolean wanted, List<String> stoppedFlows, long now) {}

    public InstanceFilter copy() {
        InstanceFilter copy = new InstanceFilter();
        copy.flow = flow;
        copy.version = version;
        copy.status = status;
        copy.businessKey = businessKey;
        copy.step = step;
        copy.rolloutBelow = rolloutBelow;
        copy.idPrefix = idPrefix;
        copy.bodyHas = bodyHas;
        copy.historyHas.addAll(historyHas);
        copy.ids = ids;
        copy.hasIncident = hasIncident;
        copy.held = held;
        copy.started = started;
        copy.ended = ended;
        copy.variables.addAll(variables);
        return copy;
    }
}
