package dev.sluice.internal.state;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.sluice.internal.json.Json;
import dev.sluice.internal.step.call.CallProgress;
import dev.sluice.internal.store.row.IncidentRow;
import dev.sluice.internal.store.task.TaskRow;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One stay of one path at one step: the body of the task that stands for it. Its alarm and subscription rows are derived
 * from this, and only point back here. Each decision parses and changes a copy of its own.
 */
@JsonInclude(JsonInclude.Include.NON_DEFAULT)
public final class Visit {
    public String step;
    public final long enteredAt;
    public final Route route;

    /** The handler or topic; null for an {@code http} step or a person. */
    public @Nullable String channel;
    /** JSON text. */
    public @Nullable String input;

    /** The digest of an input that is stored apart, in place of {@code input}. */
    public @Nullable String inputApart;

    public @Nullable Long timeLimitMillis;
    public int failures;
    public @Nullable String lastFailure;
    /** Of an {@code http} step: an attempt ended without word of what became of its request. */
    public boolean inDoubt;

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

    /** Of a join: the fork that opened it. */
    public @Nullable String fork;

    public @Nullable CallProgress call;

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
