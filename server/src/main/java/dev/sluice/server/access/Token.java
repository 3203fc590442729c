package dev.sluice.server.access;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What can be told of a token once it has been made. */
public record Token(
        String name,
        List<Role> roles,
        Instant createdAt,
        @Nullable String createdBy) {}
