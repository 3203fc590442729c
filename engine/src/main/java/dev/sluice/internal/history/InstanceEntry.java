package dev.sluice.internal.history;

import com.fasterxml.jackson.annotation.JsonTypeName;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What happened to an instance as a whole. */
public sealed interface InstanceEntry extends Entry {
    @JsonTypeName("instance.started")
    record Started(
            int version,
            @Nullable String businessKey,
            @Nullable Map<String, RawJson> variables,
            @Nullable Trigger trigger,
            @Nullable String parent,
            @Nullable String at,
            @Nullable String since,
            @Nullable String restartOf)
            implements InstanceEntry {
        @Override
        public long carriedChars() {
            return RawJson.lengthOf(variables);
        }
    }

    /** {@code step} is null for a repair. {@code scope} is the step whose own variables they are, if not the instance's. */
    @JsonTypeName("variables.changed")
    record VariablesChanged(
            @Nullable String step,
            @Nullable Map<String, RawJson> set,
            @Nullable Set<String> unset,
            @Nullable String scope)
            implements InstanceEntry {
        @Override
        public long carriedChars() {
            return RawJson.lengthOf(set);
        }
    }

    @JsonTypeName("event.kept")
    record EventKept(String id, String type, @Nullable String key) implements InstanceEntry {}

    @JsonTypeName("event.withdrawn")
    record EventWithdrawn(String id, String type, @Nullable String key) implements InstanceEntry {}

    @JsonTypeName("instance.migrated")
    record Migrated(int from, int to) implements InstanceEntry {}

    @JsonTypeName("instance.paused")
    record Paused() implements InstanceEntry {}

    @JsonTypeName("instance.resumed")
    record Resumed() implements InstanceEntry {}

    @JsonTypeName("instance.cancelled")
    record Cancelled(@Nullable String reason, @Nullable Boolean undo) implements InstanceEntry {}

    @JsonTypeName("instance.finished")
    record Finished(String state, @Nullable String error) implements InstanceEntry {}

    /** What set an instance off: an event's id, or a tick. {@code start} is null for the flow's own. */
    record Trigger(
            @Nullable String event,
            String id,
            @Nullable String tick,
            @Nullable String start) {}
}
