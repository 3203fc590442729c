package dev.sluice.internal.decision;

import dev.sluice.internal.store.VariableDelta;

/** How one attempt at a step ended. */
public sealed interface Outcome {
    /** {@code result} is JSON text. Only for a completion does it stand in for a missing {@code result} field. */
    record Success(String result, VariableDelta variables) implements Outcome {}

    /** A business error. */
    record Raised(String code, String message, VariableDelta variables) implements Outcome {}

    /** Worth another attempt. */
    record Failure(String message) implements Outcome {}

    /** Another attempt would fail alike. */
    record Fatal(String message) implements Outcome {}

    /** A failure that has already served the step's delay, and has one of its own. */
    record LeaseExpired(long pauseMillis) implements Outcome {}
}
