package dev.sluice.internal.history;

import com.fasterxml.jackson.annotation.JsonTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Something that happened. Its {@link JsonTypeName} is its type, and its components but {@code step} are its data. A
 * released type or field keeps its meaning, and a new field must be nullable. Times are as {@link Times} writes them.
 */
public sealed interface Entry permits InstanceEntry, StepEntry, FlowEntry, Input {
    default @Nullable String step() {
        return null;
    }

    /** How much of users' data it holds. */
    default long carriedChars() {
        return 0;
    }
}
