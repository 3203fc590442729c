package dev.sluice;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a worker says of a task that it has fetched, as part of an {@link Exchange}. */
public sealed interface TaskAnswer {
    String id();

    String token();

    /** The work is done. */
    record Completed(String id, String token, Map<String, ? extends @Nullable Object> variables)
            implements TaskAnswer {}

    /** A failed attempt, which the step's {@code retry} deals with. */
    record Failed(String id, String token, String message) implements TaskAnswer {}

    /** A business error, which the step's catches deal with. */
    record Raised(String id, String token, BusinessError error) implements TaskAnswer {}
}
