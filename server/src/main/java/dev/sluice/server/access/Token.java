package dev.sluice.server.access;

import dev.sluice.internal.flow.Reach;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What can be told of a token once it has been made.
 *
 * @param groups null if it has none
 * @param flows null unless it is confined
 */
public record Token(
        String name,
        List<Role> roles,
        Instant createdAt,
        @Nullable String createdBy,
        @Nullable List<String> groups,
        @Nullable List<String> flows) {
    Access access() {
        return new Access(
                name,
                Objects.requireNonNullElse(groups, List.of()),
                List.of(new Access.Permit(roles, new Reach(flows))));
    }
}
