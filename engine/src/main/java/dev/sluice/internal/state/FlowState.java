package dev.sluice.internal.state;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.store.row.Document;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A flow's switches and its current version.
 *
 * @param generation the revision of its document
 * @param stoppedMillis the length of all its stops that have ended
 * @param resumedAt when the last of them ended
 * @param rollouts all that were ever ordered; an instance counts how many it has been through
 * @param awaitedEvents the types that any version waits for
 * @param broadcasts by type, for those that it has been sent
 * @param anyUndo true if a step of any version has an undo, and else null
 * @param indexes the variables that its current version indexes, each with the generation since which it has been
 * @param deletedAt the generation at which its key was last deleted, if ever. A deleted flow leaves a state without a version.
 * @param deletingSince the generation at which its deletion began, while that is under way
 */
public record FlowState(
        String key,
        long generation,
        @Nullable String name,
        int version,
        String checksum,
        @Nullable Long stoppedAt,
        @Nullable String stoppedBy,
        long stoppedMillis,
        long resumedAt,
        List<RolloutOrder> rollouts,
        List<String> awaitedEvents,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        Map<String, BroadcastCount> broadcasts,

        @Nullable Boolean anyUndo,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        Map<String, Long> indexes,

        @Nullable Long deletedAt,
        @Nullable Long deletingSince) {
    /**
     * Earlier versions' instances, about {@code total} of them, are to be re-timed by {@code version} or migrated to it.
     *
     * @param broadcasts the flow's {@link #broadcastsUnderWay} when it was ordered, which a wait that it adds comes after
     */
    public record RolloutOrder(
            int version,
            boolean migrate,
            long total,

            @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
            Map<String, Long> broadcasts) {}

    /** One that indexes nothing, and was never deleted. */
    public FlowState(
            String key,
            long generation,
            @Nullable String name,
            int version,
            String checksum,
            @Nullable Long stoppedAt,
            @Nullable String stoppedBy,
            long stoppedMillis,
            long resumedAt,
            List<RolloutOrder> rollouts,
            List<String> awaitedEvents,
            Map<String, BroadcastCount> broadcasts,
            @Nullable Boolean anyUndo) {
        this(
                key,
                generation,
                name,
                version,
                checksum,
                stoppedAt,
                stoppedBy,
                stoppedMillis,
                resumedAt,
                rollouts,
                awaitedEvents,
                broadcasts,
                anyUndo,
                Map.of(),
                null,
                null);
    }

    public static FlowState unpublished(String key) {
        return new FlowState(key, Document.ABSENT, null, 0, "", null, null, 0, 0, List.of(), List.of(), Map.of(), null);
    }

    public static FlowState of(Document document) {
        return Json.read(document.body(), FlowState.class);
    }

    public boolean canUndo() {
        return anyUndo != null;
    }

    public boolean stopped() {
        return stoppedAt != null;
    }

    /** A clock that stands still while the flow is stopped. */
    public long runningTime(long now) {
        return (stoppedAt == null ? now : Math.min(now, stoppedAt)) - stoppedMillis;
    }

    public FlowState afterStop(long now, @Nullable String by) {
        return new FlowState(
                key,
                generation + 1,
                name,
                version,
                checksum,
                now,
                by,
                stoppedMillis,
                resumedAt,
                rollouts,
                awaitedEvents,
                broadcasts,
                anyUndo,
                indexes,
                deletedAt,
                deletingSince);
    }

    public FlowState afterStart(long now) {
        return new FlowState(
                key,
                generation + 1,
                name,
                version,
                checksum,
                null,
                null,
                now - runningTime(now),
                now,
                rollouts,
                awaitedEvents,
                broadcasts,
                anyUndo,
                indexes,
                deletedAt,
                null);
    }

    public FlowState afterPublish(
            FlowDefinition definition, int newVersion, List<RolloutOrder> newRollouts, List<String> newAwaitedEvents) {
        Map<String, Long> newIndexes = new TreeMap<>();
        definition.index().forEach(path -> newIndexes.put(path, indexes.getOrDefault(path, generation + 1)));
        return new FlowState(
                key,
                generation + 1,
                definition.name(),
                newVersion,
                definition.checksum(),
                stoppedAt,
                stoppedBy,
                stoppedMillis,
                resumedAt,
                newRollouts,
                newAwaitedEvents,
                broadcasts,
                definition.implied().hasUndo() ? Boolean.TRUE : anyUndo,
                newIndexes,
                deletedAt,
                null);
    }

    public BroadcastCount broadcastsOf(String type) {
        return broadcasts.getOrDefault(type, BroadcastCount.NONE);
    }

    /** For each type of which a broadcast has yet to reach every wait, the number of the latest. */
    public Map<String, Long> broadcastsUnderWay() {
        if (broadcasts.isEmpty()) {
            return Map.of();
        }
        Map<String, Long> latest = new TreeMap<>();
        broadcasts.forEach((type, count) -> {
            if (count.anyUnderWay()) {
                latest.put(type, count.sent());
            }
        });
        return latest;
    }

    public FlowState withBroadcasts(String type, BroadcastCount count) {
        Map<String, BroadcastCount> counts = new TreeMap<>(broadcasts);
        counts.put(type, count);
        return next(counts, deletingSince);
    }

    /** The same but for its generation, which shuts out whatever was decided before. */
    public FlowState renewed() {
        return next(broadcasts, deletingSince);
    }

    /** While it is being deleted, a flow takes no new instance or event. */
    public FlowState withDeleting(boolean isDeleting) {
        return next(broadcasts, isDeleting ? Objects.requireNonNullElse(deletingSince, generation + 1) : null);
    }

    /** What is left of it. The generation goes on, so that nothing that was decided for it can commit for a new flow of its key. */
    public FlowState afterDeletion() {
        return new FlowState(
                key,
                generation + 1,
                null,
                0,
                "",
                null,
                null,
                0,
                0,
                List.of(),
                List.of(),
                Map.of(),
                null,
                Map.of(),
                generation + 1,
                null);
    }

    public boolean takesNewWork() {
        return exists() && deletingSince == null;
    }

    public boolean exists() {
        return version > 0;
    }

    /** The generation of its first version, which tells it from earlier flows of its key. */
    public long firstGeneration() {
        return deletedAt == null ? 1 : deletedAt + 1;
    }

    private FlowState next(Map<String, BroadcastCount> counts, @Nullable Long newDeleting) {
        return new FlowState(
                key,
                generation + 1,
                name,
                version,
                checksum,
                stoppedAt,
                stoppedBy,
                stoppedMillis,
                resumedAt,
                rollouts,
                awaitedEvents,
                counts,
                anyUndo,
                indexes,
                deletedAt,
                newDeleting);
    }
}
