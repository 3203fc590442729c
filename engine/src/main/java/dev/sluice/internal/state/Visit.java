package dev.sluice.internal.state;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.json.NotUnderstood;
import dev.sluice.internal.store.row.IncidentRow;
import dev.sluice.internal.store.task.TaskRow;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * One stay of one path at one step: the body of the task that stands for it. Its alarm and subscription rows are derived
 * from this, and only point back here. Each decision parses and changes a copy of its own.
 */
@JsonInclude(JsonInclude.Include.NON_DEFAULT)
public final class Visit {
    public String step;
    public final long enteredAt;
    public Route route;

    /** The handler or topic; null for an {@code http} step or a person. */
    public @Nullable String channel;
    /** JSON text: a step's input or, as texts by name, a frame's own variables. */
    public @Nullable String input;

    /** The digest of an input that is stored apart, in place of {@code input}. */
    public @Nullable String inputApart;

    public @Nullable Long timeLimitMillis;
    public @Nullable String throttle;
    public int priority;
    public int failures;
    public @Nullable String lastFailure;
    /** Of an {@code http} step: an attempt ended without word of what became of its request. */
    public boolean inDoubt;

    /** An attempt has ended, and may have taken effect. */
    public boolean mayHaveActed;

    /** Each of its failures was rolled back with its step's transaction. */
    public boolean onlyRolledBack;

    /**
     * Its step has been interrupted, and it stays only until the attempt that is out has ended. This is the number of its
     * {@link Deed}, or zero if only a scope around it has an undo.
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public @Nullable Long lateFor;

    /** Of a person's task. */
    public @Nullable Asked asked;

    public @Nullable Frame frame;

    /** The conditions among its catches that were true when they were last looked at. */
    public List<String> conditionsMet = new ArrayList<>();

    public @Nullable IncidentRow incident;

    public List<TimerState> timers = new ArrayList<>();
    public List<Subscription> subscriptions = new ArrayList<>();
    /** Numbers its subscriptions and side paths. */
    public int serial;
    /** How many of a {@code receive} step's keys have come. */
    public int received;

    /** The keys of its own wait, if they are so many that they are stored apart. They are not in {@code subscriptions} as stored. */
    public @Nullable KeyList keys;

    /** More events are kept for it than one commit takes. Its alarm is due, and nothing else ends it or reaches it first. */
    public boolean behind;

    /** By catch id, the number of the last broadcast that the wait has had, or that was under way as it began. */
    public @Nullable SortedMap<String, Long> heard;

    /** Of the entry at which an instance was started: when its wait counts as having begun. */
    public @Nullable Long waitedSince;

    /** Of a join: the fork that opened it. */
    public @Nullable String fork;

    /** The step's own state, under the name of its type: a tree until it is asked for. */
    private @Nullable Map<String, Object> own;

    @JsonCreator
    public Visit(
            @JsonProperty("step") String step,
            @JsonProperty("enteredAt") long enteredAt,
            @JsonProperty("route") Route route) {
        this.step = step;
        this.enteredAt = enteredAt;
        this.route = route;
    }

    public static Visit of(TaskRow row) {
        return Json.read(row.content().body(), Visit.class);
    }

    @JsonIgnore
    public boolean isLate() {
        return lateFor != null;
    }

    /** Of an entry: the visit that it becomes. */
    public Visit entered(long now) {
        return new Visit(step, Objects.requireNonNullElse(waitedSince, now), route);
    }

    /** Whose variables it sees. */
    public @Nullable Within sees() {
        return frame == null ? route.within() : frame.inside;
    }

    public boolean hasState() {
        return own != null;
    }

    /** What the type of step keeps for itself. Changes to it are stored. */
    public <S> @Nullable S state(Class<S> type) {
        if (own == null) {
            return null;
        }
        own.replaceAll((name, state) -> state instanceof JsonNode tree ? Json.read(tree.toString(), type) : state);
        return type.cast(own.values().iterator().next());
    }

    public void keepState(String stepType, Object state) {
        own = new HashMap<>(Map.of(stepType, state));
    }

    /** Throws {@link NotUnderstood} if it has any field but those here and that type's state. */
    public void requireOnlyStateOf(String stepType) {
        if (own != null && !own.keySet().equals(Set.of(stepType))) {
            throw new NotUnderstood("a visit of type " + stepType + " has the fields " + own.keySet());
        }
    }

    @JsonAnySetter
    void readOwn(String name, JsonNode state) {
        own = own == null ? new HashMap<>() : own;
        own.put(name, state);
    }

    @JsonAnyGetter
    @Nullable
    Map<String, Object> writeOwn() {
        return own;
    }

    public Visit copy() {
        return Json.read(Json.write(this), Visit.class);
    }

    /** The timer that fires first: by due time, and then by id. */
    public Optional<TimerState> nextTimer() {
        return timers.isEmpty()
                ? Optional.empty()
                : timers.stream()
                        .filter(timer -> !timer.spent())
                        .min(Comparator.comparingLong(TimerState::dueAt).thenComparing(TimerState::catchId));
    }
}
