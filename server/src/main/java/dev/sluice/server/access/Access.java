package dev.sluice.server.access;

import dev.sluice.internal.decision.Rights;
import dev.sluice.internal.decision.Rights.Duty;
import dev.sluice.internal.flow.Reach;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who a caller is, and what it may do.
 *
 * @param name null while the server needs no token
 * @param permits each holds only in its own flows, so a wide viewer and a narrow editor make no wide editor
 */
public record Access(@Nullable String name, List<String> groups, List<Permit> permits) {
    static final Access OPEN = new Access(null, List.of(), List.of(new Permit(List.of(Role.ADMIN), Reach.ALL)));

    /** Some roles in some flows. */
    public record Permit(List<Role> roles, Reach flows) {
        boolean hasAnyOf(Role... wanted) {
            return Stream.of(wanted).anyMatch(role -> roles.stream().anyMatch(own -> own.includes(role)));
        }
    }

    public boolean hasAnyOf(Role... wanted) {
        return permits.stream().anyMatch(permit -> permit.hasAnyOf(wanted));
    }

    public List<Role> roles() {
        return permits.stream()
                .flatMap(permit -> permit.roles().stream())
                .distinct()
                .sorted()
                .toList();
    }

    /** The flows in which it has one of the roles. */
    public Reach reachAs(Role... wanted) {
        return permits.stream()
                .filter(permit -> permit.hasAnyOf(wanted))
                .map(Permit::flows)
                .reduce(Reach.NONE, Reach::and);
    }

    /** What the engine is to hold it to, in a request that needs one of the roles. */
    public Rights rightsAs(Role... wanted) {
        return new Rights(
                name,
                Set.copyOf(groups),
                reachAs(wanted),
                Map.of(
                        Duty.SEE_OPEN, reachAs(Role.VIEWER, Role.WORKER),
                        Duty.ANSWER_OPEN, reachAs(Role.WORKER),
                        Duty.ANSWER_GUARDED, reachAs(Role.ASSIGNEE),
                        Duty.OVERSEE, reachAs(Role.OPERATOR)));
    }
}
