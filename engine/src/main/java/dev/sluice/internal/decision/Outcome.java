package dev.sluice.internal.decision;

import dev.sluice.internal.store.instance.VariableDelta;
import org.jspecify.annotations.Nullable;

/** How one attempt at a step ended. */
public sealed interface Outcome {
    /** Whether an undo may have something to take back. */
    default boolean mayHaveActed() {
        return switch (this) {
            case Raised raised -> false;
            case Failure failure -> !failure.isRolledBack();
            case Fatal fatal -> !fatal.isRolledBack();
            default -> true;
        };
    }

    /** {@code result} is JSON text. Only for a completion does it stand in for a missing {@code result} field. */
    record Success(String result, VariableDelta variables) implements Outcome {}

    /** A business error. {@code data} is JSON text for a catch's {@code result}. */
    record Raised(
            String code,
            String message,
            VariableDelta variables,
            @Nullable String data) implements Outcome {
        public Raised(String code, String message, VariableDelta variables) {
            this(code, message, variables, null);
        }
    }

    /**
     * Worth another attempt. If there is none, {@code code} and {@code data} go to a catch as those of an error do.
     *
     * @param restMillis the least time until the next attempt
     * @param inDoubt the attempt may still be running at the other end
     * @param isRolledBack it did its work in its step's transaction, and so has had no effect
     */
    record Failure(
            String message, String code, @Nullable String data, long restMillis, boolean inDoubt, boolean isRolledBack)
            implements Outcome {
        /** Where nothing more exact is known. */
        public static final String CODE = "failed";

        public Failure(String message, String code, @Nullable String data, long restMillis, boolean inDoubt) {
            this(message, code, data, restMillis, inDoubt, false);
        }

        public Failure(String message) {
            this(message, CODE, null, 0, true);
        }
    }

    /** Another attempt would fail alike. */
    record Fatal(String message, boolean isRolledBack) implements Outcome {
        public Fatal(String message) {
            this(message, false);
        }
    }

    /** A failure that has already served the step's delay, and has one of its own. */
    record LeaseExpired(long pauseMillis) implements Outcome {}
}
