package dev.sluice.internal.step.call;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.sluice.internal.instance.StepContext;
import dev.sluice.internal.state.Names;
import dev.sluice.internal.store.row.DocumentKey;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** How far a {@code call} step has come. It holds counts, not children, so its size does not grow with the list. */
public final class CallProgress {
    /** The most children that one round starts or collects, and the items in one stored chunk. */
    public static final int BATCH = 200;

    public final String flow;
    public final boolean forEach;
    public final int total;
    public final int parallelism;

    /** The children before this index exist. */
    public int started;

    public int done;
    public long resultBytes;
    /** By index: how often an operator has had a failed child run again. */
    public Map<Integer, Integer> reruns = new TreeMap<>();
    /** The index of the child whose error nothing caught; it is run again once the incident is retried. */
    public @Nullable Integer failed;

    /** Of a call with an undo: true if a child was cancelled or passed an error on, and so could not tidy up. */
    public @Nullable Boolean wasCutShort;

    @JsonCreator
    public CallProgress(
            @JsonProperty("flow") String flow,
            @JsonProperty("forEach") boolean forEach,
            @JsonProperty("total") int total,
            @JsonProperty("parallelism") int parallelism) {
        this.flow = flow;
        this.forEach = forEach;
        this.total = total;
        this.parallelism = parallelism;
    }

    static CallProgress of(StepContext step) {
        return Objects.requireNonNull(step.state(CallProgress.class));
    }

    static DocumentKey items(String callId, int chunk) {
        return Names.within(Names.call(callId), "items/" + chunk);
    }

    /** No child at or past this index can exist, even one whose start has not been recorded yet. */
    public int startableBelow() {
        return (int) Math.min(Math.min(total, (long) done + parallelism), (long) started + BATCH);
    }

    public static String childIdPrefix(String callId) {
        return callId.substring(1) + "-";
    }

    /** Ids are derived, so that starting a child twice starts it once. */
    public String childId(String callId, int index) {
        Integer rerun = reruns.get(index);
        return childIdPrefix(callId) + index + (rerun == null ? "" : "-" + rerun);
    }
}
