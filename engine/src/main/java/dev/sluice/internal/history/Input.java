package dev.sluice.internal.history;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeName;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What came into an instance, which with its start, its variables' repairs and its flow is enough to run it again. An
 * input is stored before the events that it caused, and is shown to neither the API nor sinks. {@code path} is the trail
 * of the visit, which no other open visit has.
 */
public sealed interface Input extends Entry {
    String PREFIX = "input.";

    /** What no variable keeps is recorded only up to this size. */
    int MOST_UNKEPT_BYTES = 16 << 10;

    /** A visit begins. */
    @JsonTypeName(PREFIX + "entered")
    record Entered(String step, long path) implements Input {}

    @JsonTypeName(PREFIX + "succeeded")
    record Succeeded(long path, @Nullable Data result) implements Input {
        @Override
        public long carriedChars() {
            return Data.lengthOf(result);
        }
    }

    @JsonTypeName(PREFIX + "raised")
    record Raised(
            long path,
            String error,
            String message,
            @Nullable RawJson data) implements Input {
        @Override
        public long carriedChars() {
            return RawJson.lengthOf(data);
        }
    }

    @JsonTypeName(PREFIX + "failed")
    record Failed(
            long path,
            String error,
            String message,
            @Nullable RawJson data) implements Input {
        @Override
        public long carriedChars() {
            return RawJson.lengthOf(data);
        }
    }

    /** Several come together if one variable gathers them. */
    @JsonTypeName(PREFIX + "arrived")
    record Arrived(long path, List<Arrival> events) implements Input {
        @Override
        public long carriedChars() {
            return events.stream()
                    .mapToLong(event -> Data.lengthOf(event.data()))
                    .sum();
        }
    }

    @JsonTypeName(PREFIX + "fired")
    record Fired(long path, @JsonProperty("catch") @Nullable String catchId) implements Input {}

    /** A stored join has no branch left to wait for. */
    @JsonTypeName(PREFIX + "joined")
    record Joined(long path) implements Input {}

    /** These paths, which wait at a free join, go on as one. */
    @JsonTypeName(PREFIX + "met")
    record Met(List<Long> paths) implements Input {}

    /** A catch's condition was found to be true. */
    @JsonTypeName(PREFIX + "satisfied")
    record Satisfied(long path, @JsonProperty("catch") String catchId) implements Input {}

    /** A visit goes on with what an earlier commit left. */
    @JsonTypeName(PREFIX + "proceeded")
    record Proceeded(long path) implements Input {}

    /** A {@code raise} step of an instance that this call started, however indirectly, offers its error. */
    @JsonTypeName(PREFIX + "offered")
    record Offered(long path, String error, String raisedBy) implements Input {}

    /** What is known of the attempts of a visit that this commit interrupts. It is the commit's first. */
    @JsonTypeName(PREFIX + "attempted")
    record Attempted(long path, boolean mayHaveActed, boolean isOut) implements Input {}

    /** The attempt that was out has ended. With a {@code result} it has succeeded. */
    @JsonTypeName(PREFIX + "answered")
    record Answered(
            long path, boolean mayHaveActed, @Nullable String result) implements Input {
        @Override
        public long carriedChars() {
            return result == null ? 0 : result.length();
        }
    }

    /** Nothing has caught the visit's error, and the call that started the instance takes those. */
    @JsonTypeName(PREFIX + "propagated")
    record Propagated(long path, String error) implements Input {}

    /** All is to be undone, and the instance then cancelled. */
    @JsonTypeName(PREFIX + "withdrawn")
    record Withdrawn() implements Input {}

    @JsonTypeName(PREFIX + "children")
    record ChildrenStarted(long path, List<String> ids) implements Input {}

    @JsonTypeName(PREFIX + "retried")
    record Retried(long path) implements Input {}

    @JsonTypeName(PREFIX + "recomputed")
    record Recomputed(long path) implements Input {}

    @JsonTypeName(PREFIX + "moved")
    record TimerMoved(
            long path, @JsonProperty("catch") @Nullable String catchId, long dueAt) implements Input {}

    /** An operator has moved the path. The {@code variables.changed} after it is its effect. */
    @JsonTypeName(PREFIX + "diverted")
    record Diverted(long path, String to, @Nullable Map<String, RawJson> variables) implements Input {
        @Override
        public long carriedChars() {
            return RawJson.lengthOf(variables);
        }
    }

    @JsonTypeName(PREFIX + "skipped")
    record Skipped(long path, @Nullable Map<String, RawJson> variables) implements Input {
        @Override
        public long carriedChars() {
            return RawJson.lengthOf(variables);
        }
    }

    /** It has been re-timed by the version, or has migrated to it. */
    @JsonTypeName(PREFIX + "rollout")
    record RolledOut(int version, boolean migrated) implements Input {}

    /**
     * One event.
     *
     * @param keptSince when it was accepted, if that was before its wait took it
     * @param timeToLiveMillis null if it is the usual one
     */
    record Arrival(
            String type,
            @Nullable String key,
            @JsonProperty("catch") @Nullable String catchId,
            @Nullable Data data,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean broadcast,
            @Nullable Long keptSince,
            @Nullable Long timeToLiveMillis) {
        public static final long USUAL_TIME_TO_LIVE_MILLIS = Duration.ofHours(1).toMillis();
    }

    /** Users' data. What the {@code variables.changed} after it holds is not stored twice: {@code keptAs} names it there. */
    record Data(@Nullable RawJson json, @Nullable String keptAs) {
        /** Each of its fields became a variable. No variable has this name. */
        public static final Data SPREAD = keptAs("");

        public static Data keptAs(String variable) {
            return new Data(null, variable);
        }

        public static @Nullable Data unkept(String json) {
            return json.equals("null") ? null : new Data(new RawJson(json), null);
        }

        static long lengthOf(@Nullable Data data) {
            return data == null ? 0 : RawJson.lengthOf(data.json);
        }
    }
}
