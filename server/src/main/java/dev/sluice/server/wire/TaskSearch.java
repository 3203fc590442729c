package dev.sluice.server.wire;

import dev.sluice.TaskQuery;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Conditions on external tasks, and the page that is wanted. */
public record TaskSearch(
        @Nullable String flow,
        @Nullable String instance,
        @Nullable String step,
        @Nullable String topic,
        @Nullable Boolean forPeople,
        @Nullable String assignee,
        @Nullable Boolean unclaimed,
        @Nullable Boolean answerable,
        @Nullable String search,
        @Nullable Key businessKey,
        @Nullable Map<String, @Nullable Object> variables,
        @Nullable Instant createdFrom,
        @Nullable Instant createdBefore,
        @Nullable Integer limit,
        @Nullable String cursor) {

    public TaskQuery narrow(TaskQuery query) {
        Optional.ofNullable(flow).ifPresent(query::flow);
        Optional.ofNullable(instance).ifPresent(query::instance);
        Optional.ofNullable(step).ifPresent(query::atStep);
        Optional.ofNullable(topic).ifPresent(query::topic);
        Optional.ofNullable(assignee).ifPresent(query::assignee);
        Optional.ofNullable(businessKey).map(Key::text).ifPresent(query::businessKey);
        Requests.orEmpty(variables).forEach(query::variable);
        Optional.ofNullable(search).ifPresent(query::containing);
        if (Objects.equals(unclaimed, true)) {
            query.unclaimed();
        }
        if (Objects.equals(answerable, true)) {
            query.answerable();
        }
        return (Objects.equals(forPeople, true) ? query.forPeople() : query).created(createdFrom, createdBefore);
    }
}
