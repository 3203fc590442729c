package dev.sluice.internal.state;

import com.fasterxml.jackson.annotation.JsonIgnore;
import org.jspecify.annotations.Nullable;

/**
 * How a path came to where it is.
 *
 * @param trail a hash of every turn taken. A repeated decision makes the same one, so it can name a visit that was never
 *     committed, which the idempotency key of an inline task needs.
 * @param joinId the task of the innermost join that waits for this path, as its branch number {@code branch}
 * @param caughtBy the catch, handled inside the path's own scope, that began it
 */
public record Route(
        long trail,
        @Nullable String joinId,
        int branch,
        @Nullable Within within,
        @Nullable String caughtBy) {
    public static final Route START = of(0);

    public static Route of(long trail) {
        return new Route(trail, null, 0, null, null);
    }

    public Route onTo(String step) {
        return new Route(mix(step.hashCode()), joinId, branch, within, caughtBy);
    }

    public Route intoBranch(String newJoinId, int newBranch) {
        return new Route(mix((1L << 32) + newBranch), newJoinId, newBranch, within, caughtBy);
    }

    public Route intoSidePath(int number) {
        return new Route(mix((2L << 32) + number), null, 0, within, caughtBy);
    }

    /** The path of a visit that another holds, or of that visit's first step. */
    public Route into(Within inner, int number) {
        return new Route(mix((3L << 32) + number), null, 0, inner, null);
    }

    public Route intoCatch(@Nullable Within inside, String catchId, int number) {
        return new Route(mix((2L << 32) + number), null, 0, inside, catchId);
    }

    /** Whether the path is part of an undo. */
    @JsonIgnore
    public boolean isUndoing() {
        return Within.levels(within).stream().anyMatch(Within::isUndoing);
    }

    public String idempotencyKey(String instanceId) {
        return Names.digest(instanceId, Long.toHexString(trail));
    }

    /** The finaliser of SplitMix64. */
    private long mix(long turn) {
        long bits = trail + 0x9e3779b97f4a7c15L * (2 * turn + 1);
        bits = (bits ^ (bits >>> 30)) * 0xbf58476d1ce4e5b9L;
        bits = (bits ^ (bits >>> 27)) * 0x94d049bb133111ebL;
        return bits ^ (bits >>> 31);
    }
}
