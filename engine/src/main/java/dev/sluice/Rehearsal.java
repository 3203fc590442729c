package dev.sluice;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a version of a flow would have done to instances that have already run. The lists have the largest count first.
 *
 * @param total how many instances it takes
 * @param instances how many it has been through: the sum of the next three
 * @param summary one sentence, such as "Of the last 1,000 conversations, 312 that were closed would have been answered."
 * @param differences the instances that are {@code different}, by their first difference
 * @param endings those of them that would have come to another {@code end} step
 * @param lines the ways from step to step that they would have gained or lost
 */
public record Rehearsal(
        String id,
        String flow,
        State state,
        Instant startedAt,
        @Nullable String startedBy,
        long total,
        long instances,
        long same,
        long different,
        long unknown,
        String summary,
        List<Difference> differences,
        List<Unknown> unknowns,
        List<Ending> endings,
        List<Line> lines) {
    public enum State {
        RUNNING,
        DONE
    }

    /** In what two runs differ. */
    public enum Kind {
        /** Another step follows. */
        NEXT,
        /** A variable gets another value. */
        VALUE,
        /** A handler, worker, person, host or child is given something else, or another event is emitted. */
        INPUT,
        /** Only one of them has an incident. */
        INCIDENT,
        /** The instance ends in another state, or with another error. */
        END
    }

    /** Why an instance cannot be followed further. */
    public enum Reason {
        /** It depends on something that has not happened yet. */
        NOT_YET,
        /** It needs an outcome, or events, that the real instance never asked for or kept. */
        NOT_RECORDED,
        /** Its history lacks what came in: it is from release 0.1.0, or was kept at the level {@code outcome}. */
        NO_HISTORY,
        /** Its history is too large, or it would go round a loop far more often than it did. */
        TOO_LONG
    }

    /**
     * Instances with one first difference. Steps have the ids of the rehearsed version.
     *
     * @param step null for the start
     * @param was the next step, the state or "incident"; null if there was none, and for values and inputs
     */
    public record Difference(
            @Nullable String step,
            Kind kind,
            @Nullable String variable,
            @Nullable String was,
            @Nullable String now,
            long count,
            List<String> sampleIds) {}

    public record Unknown(@Nullable String step, Reason reason, long count, List<String> sampleIds) {}

    /** Each is an {@code end} step, or "cancelled". */
    public record Ending(String was, String now, long count) {}

    /** How many instances would newly have gone this way, and how many no longer. {@code from} is null for the start. */
    public record Line(@Nullable String from, String to, long gained, long lost) {}
}
