package dev.sluice.server.wire;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.sluice.Fetch;
import dev.sluice.NewInstance;
import dev.sluice.VariableChange;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The bodies of requests. */
public final class Requests {
    private Requests() {}

    public record StartInstance(
            @Nullable Key id,
            @Nullable Key businessKey,
            @Nullable Map<String, @Nullable Object> variables,
            @Nullable String at,
            @Nullable Instant since,
            @Nullable Boolean byHand) {
        public NewInstance of(String flow) {
            NewInstance request = NewInstance.of(flow).variables(orEmpty(variables));
            request = at == null ? request : request.at(at);
            request = since == null ? request : request.since(since);
            request = Objects.equals(byHand, true) ? request.byHand() : request;
            request = id == null ? request : request.id(id.text());
            return businessKey == null ? request : request.businessKey(businessKey.text());
        }
    }

    public record ChangeVariables(
            @Nullable Map<String, @Nullable Object> set,
            @Nullable List<String> unset,
            @Nullable Map<String, @Nullable Object> expect,
            @Nullable List<String> expectUnset,
            @Nullable Boolean recomputeWaits) {

        public VariableChange toChange() {
            VariableChange change = VariableChange.of(orEmpty(set), orEmpty(unset))
                    .expect(orEmpty(expect))
                    .expectUnset(orEmpty(expectUnset));
            return Objects.equals(recomputeWaits, true) ? change.recomputeWaits() : change;
        }
    }

    /** Programs may send a body of their own, as release 0.1.0 read none. */
    @JsonIgnoreProperties(ignoreUnknown = true)
    public record Cancel(@Nullable Boolean undo) {}

    public record MoveInstance(
            @Nullable String from, String to, @Nullable Map<String, @Nullable Object> variables) {}

    public record SkipStep(@Nullable String step, @Nullable Map<String, @Nullable Object> variables) {}

    public record RestartInstance(@Nullable String at) {}

    public record MoveTimer(Instant dueAt, @Nullable Instant from) {}

    public record EditDraft(
            long baseRevision,
            @Nullable Map<String, @Nullable Object> set,
            @Nullable List<String> unset) {}

    /** Only a dry run may leave the revision out. */
    public record PublishDraft(@Nullable Long revision) {}

    public record RollBack(int version) {}

    public record FetchTasks(
            List<String> topics,
            String worker,
            @Nullable Integer max,
            @Nullable Duration lease,
            @JsonProperty("wait") @Nullable Duration waitUpTo) {
        public Fetch toFetch() {
            Fetch fetch = Fetch.of(worker, topics.toArray(String[]::new));
            fetch = max == null ? fetch : fetch.max(max);
            fetch = lease == null ? fetch : fetch.lease(lease);
            return waitUpTo == null ? fetch : fetch.waitUpTo(waitUpTo);
        }
    }

    public record CompleteTask(
            @Nullable String token, @Nullable Map<String, @Nullable Object> variables) {}

    public record FailTask(
            @Nullable String token,
            @Nullable String message,
            @Nullable String error) {}

    public record ExtendLease(String token, Duration lease) {}

    public record ClaimTask(@Nullable String assignee) {}

    public record ReassignTask(String assignee) {}

    public static Map<String, @Nullable Object> orEmpty(@Nullable Map<String, @Nullable Object> values) {
        return values == null ? Map.of() : values;
    }

    public static List<String> orEmpty(@Nullable List<String> names) {
        return names == null ? List.of() : names;
    }
}
