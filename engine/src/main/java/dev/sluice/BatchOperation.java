package dev.sluice;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a batch does to each of its instances. Each is like the method of {@link Instances} that has its name. */
public sealed interface BatchOperation {
    /** {@code from} is null for each instance's only wait. */
    record Move(@Nullable String from, String to, Map<String, ? extends @Nullable Object> variables)
            implements BatchOperation {
        public Move(@Nullable String from, String to) {
            this(from, to, Map.of());
        }
    }

    record Skip(@Nullable String step, Map<String, ? extends @Nullable Object> variables) implements BatchOperation {
        public Skip(@Nullable String step) {
            this(step, Map.of());
        }
    }

    /** It takes only instances that have ended. */
    record Restart(@Nullable String at) implements BatchOperation {}

    record Cancel(boolean undo) implements BatchOperation {}

    record Pause() implements BatchOperation {}

    record Resume() implements BatchOperation {}

    /** Retries each of an instance's open incidents. */
    record Retry() implements BatchOperation {}

    record SetVariables(VariableChange change) implements BatchOperation {}

    /** It takes live instances and those that have ended. */
    record Delete() implements BatchOperation {}
}
