package dev.sluice;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How far a store has been upgraded.
 *
 * @param oldestRelease the oldest that can use the store
 * @param targetRelease the oldest that can once the upgrade is finished
 * @param earlierNodeWroteAt while it is not, when a node that would be shut out last changed something, if within about a
 *     day. An idle node changes nothing.
 */
public record UpgradeState(
        boolean finished,
        String oldestRelease,
        String targetRelease,
        @Nullable Instant earlierNodeWroteAt) {}
