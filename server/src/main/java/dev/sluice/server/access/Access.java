package dev.sluice.server.access;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a caller may do. {@code name} is its token's, and null while the server needs none. */
public record Access(@Nullable String name, List<Role> roles) {

    static final Access OPEN = new Access(null, List.of(Role.ADMIN));

    public boolean hasAnyOf(Role... wanted) {
        return Stream.of(wanted).anyMatch(role -> roles.stream().anyMatch(own -> own.includes(role)));
    }
}
