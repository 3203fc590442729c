package dev.sluice.internal.flow;

import org.jspecify.annotations.Nullable;

/** Another way out of a step or, if it does not interrupt, a side path. */
public record Catch(String id, Cause cause, boolean interrupt, String next) {
    /** The sorts of catch that a type of step may allow. */
    public enum Kind {
        /** A time that starts a side path. */
        REMINDER,
        /** A time that interrupts the step. */
        DEADLINE,
        EVENT,
        ERROR,
        FAILED
    }

    /** What sets a catch off. */
    public sealed interface Cause permits Timing, EventWait, ErrorCode, Failed {
        /** The variable that receives the event's data, or what went wrong. */
        default @Nullable String result() {
            return null;
        }
    }

    /** The step's attempts are spent. */
    public record Failed(@Nullable String result) implements Cause {}

    /** A business error's code, or {@link #ANY}. */
    public record ErrorCode(String code, @Nullable String result) implements Cause {
        public static final String ANY = "*";
    }
}
