package dev.sluice.server.wire;

import dev.sluice.Instance;
import dev.sluice.InstanceQuery;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Conditions on instances, and the page that is wanted. */
public record InstanceSearch(
        @Nullable String flow,
        @Nullable Integer version,
        Instance.@Nullable State state,
        @Nullable Key businessKey,
        @Nullable String step,
        @Nullable Boolean live,
        @Nullable Key parent,
        @Nullable Boolean hasIncident,
        @Nullable Boolean held,
        @Nullable String passed,
        @Nullable List<Comparison> where,
        @Nullable Map<String, @Nullable Object> variables,
        @Nullable Instant startedFrom,
        @Nullable Instant startedBefore,
        @Nullable Instant endedFrom,
        @Nullable Instant endedBefore,
        @Nullable Integer limit,
        @Nullable String cursor) {

    /** {@code op} is one of {@code = != < <= > >=}, and {@code variable} may be a path such as {@code customer.id}. */
    public record Comparison(
            String variable, String op, @Nullable Object value) {}

    public InstanceQuery narrow(InstanceQuery query) {
        Optional.ofNullable(flow).ifPresent(query::flow);
        Optional.ofNullable(version).ifPresent(query::version);
        Optional.ofNullable(state).ifPresent(query::state);
        Optional.ofNullable(businessKey).map(Key::text).ifPresent(query::businessKey);
        Optional.ofNullable(step).ifPresent(query::atStep);
        Optional.ofNullable(live).ifPresent(query::live);
        Optional.ofNullable(hasIncident).ifPresent(query::hasIncident);
        Optional.ofNullable(held).ifPresent(query::held);
        Optional.ofNullable(parent).map(Key::text).ifPresent(query::parent);
        Requests.orEmpty(variables).forEach(query::variable);
        Optional.ofNullable(passed).ifPresent(query::passed);
        Objects.requireNonNullElse(where, List.<Comparison>of())
                .forEach(each -> query.where(each.variable, each.op, each.value));
        return query.started(startedFrom, startedBefore).ended(endedFrom, endedBefore);
    }
}
