package dev.sluice.internal.flow;

import dev.sluice.internal.expression.Value;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Another way out of a step or, if it does not interrupt, a side path.
 *
 * @param inside it is a scope's, and its {@code next} is one of the scope's own steps
 */
public record Catch(String id, Cause cause, boolean interrupt, String next, boolean inside) {
    /** The sorts of catch that a type of step may allow. */
    public enum Kind {
        /** A time that starts a side path. */
        REMINDER,
        /** A time that interrupts the step. */
        DEADLINE,
        EVENT,
        CONDITION,
        ERROR,
        /** An error from a {@code raise} step, which starts a side path. */
        SIGNAL,
        FAILED;

        /** Those that any step which waits can have, and some more. */
        public static Set<Kind> waitsAnd(Kind... more) {
            return Stream.concat(Stream.of(REMINDER, DEADLINE, EVENT, CONDITION), Stream.of(more))
                    .collect(Collectors.toUnmodifiableSet());
        }
    }

    /** What sets a catch off. */
    public sealed interface Cause permits Timing, EventWait, Condition, ErrorCode, Failed {
        /** The variable that receives the event's data, or what went wrong. */
        default @Nullable String result() {
            return null;
        }
    }

    /** The variables meet a condition. */
    public record Condition(Value when) implements Cause {}

    /** The step's attempts are spent. */
    public record Failed(@Nullable String result) implements Cause {}

    /** A business error's code, or {@link #ANY}. */
    public record ErrorCode(String code, @Nullable String result) implements Cause {
        public static final String ANY = "*";
    }
}
