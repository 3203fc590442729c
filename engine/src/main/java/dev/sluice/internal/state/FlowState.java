package dev.sluice.internal.state;

import dev.sluice.internal.flow.FlowDefinition;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.store.row.Document;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A flow's switches and its current version.
 *
 * @param generation the revision of its document
 * @param stoppedMillis the length of all its stops that have ended
 * @param resumedAt when the last of them ended
 * @param rollouts all that were ever ordered; an instance counts how many it has been through
 * @param awaitedEvents the types that any version waits for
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
        List<String> awaitedEvents) {
    /** Earlier versions' instances, about {@code total} of them, are to be re-timed by {@code version} or migrated to it. */
    public record RolloutOrder(int version, boolean migrate, long total) {}

    public static FlowState unpublished(String key) {
        return new FlowState(key, Document.ABSENT, null, 0, "", null, null, 0, 0, List.of(), List.of());
    }

    public static FlowState of(Document document) {
        return Json.read(document.body(), FlowState.class);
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
                awaitedEvents);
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
                awaitedEvents);
    }

    public FlowState afterPublish(
            FlowDefinition definition, int newVersion, List<RolloutOrder> newRollouts, List<String> newAwaitedEvents) {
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
                newAwaitedEvents);
    }
}
