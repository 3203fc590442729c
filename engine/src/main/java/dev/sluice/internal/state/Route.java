package dev.sluice.internal.state;

import org.jspecify.annotations.Nullable;

/**
 * How a path came to where it is.
 *
 * @param trail a hash of every turn taken. A repeated decision makes the same one, so it can name a visit that was never
 *     committed, which the idempotency key of an inline task needs.
 * @param joinId the task of the innermost join that waits for this path, as its branch number {@code branch}
 */
public record Route(long trail, @Nullable String joinId, int branch) {
    public static final Route START = new Route(0, null, 0);

    public Route onTo(String step) {
        return new Route(mix(step.hashCode()), joinId, branch);
    }

    public Route intoBranch(String newJoinId, int newBranch) {
        return new Route(mix((1L << 32) + newBranch), newJoinId, newBranch);
    }

    public Route intoSidePath(int number) {
        return new Route(mix((2L << 32) + number), null, 0);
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
