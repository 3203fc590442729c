package dev.sluice.internal.flow;

/** Another way out of a step or, if it does not interrupt, a side path. */
public record Catch(String id, Cause cause, boolean interrupt, String next) {
    /** What sets a catch off. */
    public sealed interface Cause permits Timing, EventWait, ErrorCode {}

    /** A business error's code, or {@link #ANY}. */
    public record ErrorCode(String code) implements Cause {
        public static final String ANY = "*";
    }
}
