package dev.sluice.internal.store.unit;

import dev.sluice.internal.store.instance.InstanceHead;
import org.jspecify.annotations.Nullable;

/** What became of one unit of work. */
public sealed interface CommitResult {
    /** It is durable. {@code head} is its instance's, if it created, updated or finished one. */
    record Committed(@Nullable InstanceHead head) implements CommitResult {}

    /** Nothing was applied because {@code guard} failed or, if it is null, because the instance is gone. */
    record Conflict(@Nullable Guard guard) implements CommitResult {}

    /** The store failed. Nothing was applied, unless the cause says that the outcome is unknown. */
    record Failed(RuntimeException cause) implements CommitResult {}
}
