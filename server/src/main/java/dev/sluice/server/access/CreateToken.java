package dev.sluice.server.access;

import dev.sluice.internal.decision.Rejections;
import dev.sluice.internal.flow.Reach;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A token that is asked for. */
public record CreateToken(
        String name,
        List<Role> roles,
        @Nullable List<String> groups,
        @Nullable List<String> flows) {
    private static final int MOST_GROUPS = 100;

    /** Refuses one that cannot be. */
    Token checked(Instant now, @Nullable String by) {
        if (!name.matches("[\\p{L}\\p{N}]([\\p{L}\\p{M}\\p{N} ._@-]{0,98}[\\p{L}\\p{M}\\p{N}])?")) {
            throw Rejections.badRequest(
                    "A token's name has up to 100 letters and digits, with spaces and . _ @ - between them");
        } else if (roles.isEmpty()) {
            throw Rejections.badRequest("A token needs a role");
        } else if (groups != null
                && (groups.size() > MOST_GROUPS
                        || !groups.stream().allMatch(group -> group.matches("\\P{C}{1,100}")))) {
            throw Rejections.badRequest(
                    "A token has up to " + MOST_GROUPS + " groups, each of 1 to 100 visible characters");
        }
        return new Token(
                name,
                roles.stream().distinct().sorted().toList(),
                now,
                by,
                groups == null || groups.isEmpty()
                        ? null
                        : groups.stream().distinct().sorted().toList(),
                Reach.checked(flows).patterns());
    }
}
