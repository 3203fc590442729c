package dev.sluice.internal.flow;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One step of a flow.
 *
 * @param catches in id order
 * @param scope the step that has it among its own, unless the flow does
 * @param undo the step that takes its visits back
 */
public record Step(
        String id,
        String type,
        List<String> formerly,
        Action action,
        List<Catch> catches,
        @Nullable String scope,
        @Nullable String undo) {
    /** Stands for the flow as the outermost scope. No step of a file can have this id. */
    public static final String FLOW = "(flow)";

    /** Takes everything back for a cancellation. */
    public static final String CANCEL = "(cancel)";

    public Step withCatches(Predicate<Catch> kept) {
        return new Step(
                id, type, formerly, action, catches.stream().filter(kept).toList(), scope, undo);
    }

    public boolean hasCondition() {
        return !catches.isEmpty() && catches.stream().anyMatch(each -> each.cause() instanceof Catch.Condition);
    }

    public Optional<Catch> findCatch(String catchId) {
        return catches.stream()
                .filter(candidate -> candidate.id().equals(catchId))
                .findFirst();
    }
}
