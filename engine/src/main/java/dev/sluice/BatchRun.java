package dev.sluice;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far a batch has come or, in a dry run, what it would do.
 *
 * @param id null for a dry run that was done at once, and so is not kept
 * @param total the instances concerned; until it is done, those that matched as it began
 * @param done those that it has changed
 * @param blocked those to which its operation could not be done, for the reasons in {@code details}
 */
public record BatchRun(
        @Nullable String id,
        String flow,
        Kind operation,
        boolean dryRun,
        State state,
        long total,
        long done,
        long blocked,
        List<Preview.Detail> details,
        Instant startedAt,
        @Nullable String startedBy,
        @Nullable Instant endedAt,
        @Nullable String stoppedBy) {
    /** Which {@link BatchOperation} it has. */
    public enum Kind {
        MOVE,
        SKIP,
        RESTART,
        CANCEL,
        PAUSE,
        RESUME,
        RETRY,
        SET,
        DELETE
    }

    /** The last two are final. */
    public enum State {
        RUNNING,
        DONE,
        STOPPED
    }
}
