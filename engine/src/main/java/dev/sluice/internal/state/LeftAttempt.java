package dev.sluice.internal.state;

import dev.sluice.internal.store.row.DocumentKey;
import dev.sluice.internal.store.row.Shelf;
import java.time.Duration;

/** What is remembered for a day of a worker's attempt whose task has gone, so that its answer can be put into history. */
public record LeftAttempt(
        String tokenDigest,
        String instanceId,
        long instanceStartedAt,
        String flow,
        String step,
        int attempt,
        long trail) {

    public static final long REMEMBERED_MILLIS = Duration.ofDays(1).toMillis();

    public static DocumentKey key(String taskId) {
        return Shelf.RECEIPTS.key("left/" + taskId);
    }
}
